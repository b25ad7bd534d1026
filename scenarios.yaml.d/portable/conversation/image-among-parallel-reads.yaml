summary: When one of two reads in a turn is an image, each call still gets its one result.
source: https://github.com/google-gemini/gemini-cli/issues/16135
needs: [native-read]
steps:
  - seed:
      files:
        logo.png: {from: fixtures/red.png}
        caption.txt: "caption-5093\n"
  - stimulus: Look at the logo and its caption.
  - model:
      - calls:
          - {read: logo.png, as: image}
          - {read: caption.txt, as: caption}
      - say: A red square.
  - assert:
      - image.answered
      - caption.text contains "caption-5093"
