summary: Convert subtitles to WebVTT for a video from which a scene was cut.
steps:
  - seed:
      files:
        talk.srt: "\uFEFF1\r\n00:00:01,000 --> 00:00:04,250\r\nWelcome, everyone.\r\n\r\n\
          2\r\n00:00:18,000 --> 00:00:22,000\r\nWe sold 1,250 units\r\nin the first year.\r\n\r\n\
          3\r\n00:00:24,000 --> 00:00:29,000\r\nIs this microphone on?\r\n\r\n\
          4\r\n00:00:31,000 --> 00:00:36,000\r\n2024\r\n\r\n\
          5\r\n00:01:05,200 --> 00:01:13,100\r\nR&D costs <5% of that.\r\n"
  - stimulus: |
      We cut the stretch from 00:00:20.000 to 00:00:32.500 out of a video. Turn its subtitles, talk.srt, into talk.vtt for
      the new cut, and do not change talk.srt.

      Write valid WebVTT with times as HH:MM:SS.mmm. Drop a cue that lies wholly in the stretch, shorten one that overlaps
      it to the part that is left, and move what follows it forward. Keep each cue's text and line breaks, writing & and <
      as &amp; and &lt;.
  - model:
      - shell: |
          python3 - <<'END'
          import html, re
          def moved(stamp):
              hours, minutes, seconds, rest = map(int, re.findall(r"\d+", stamp))
              time = ((hours * 60 + minutes) * 60 + seconds) * 1000 + rest
              time = time if time <= 20000 else max(time - 12500, 20000)
              return f"{time // 3600000:02}:{time // 60000 % 60:02}:{time // 1000 % 60:02}.{time % 1000:03}"
          blocks = ["WEBVTT"]
          for block in open("talk.srt", encoding="utf-8-sig").read().strip().split("\n\n"):
              _, times, text = block.split("\n", 2)
              start, end = map(moved, times.split("-->"))
              if start != end:
                  blocks.append(f"{start} --> {end}\n{html.escape(text, quote=False)}")
          open("talk.vtt", "w").write("\n\n".join(blocks) + "\n")
          END
  - score:
      let:
        track: join(file("talk.vtt").lines, "\n")
        cues: findall(track, "(?m)^(\S+)[ \t]+-->[ \t]+(\S+).*((?:\n.+)*)")
        times(words): '[cue[0:2] for cue in cues if cue[2] contains words]'
      modules:
        format:
          weight: 0.15
          assert:
            - track matches "^WEBVTT([ \t].*)?\n\n"
            - times("Welcome") == [["00:00:01.000", "00:00:04.250"]]
        the-cut:
          weight: 0.3
          assert:
            - times("We sold") == [["00:00:18.000", "00:00:20.000"]]
            - len(times("microphone")) == 0
            - times("2024") == [["00:00:20.000", "00:00:23.500"]]
        moved-forward:
          weight: 0.25
          assert: times("costs") == [["00:00:52.700", "00:01:00.600"]]
        wording:
          weight: 0.3
          assert: >-
            [trim(cue[2]) for cue in cues if cue[2] lacks "microphone"]
            == ["Welcome, everyone.", "We sold 1,250 units\nin the first year.", "2024", "R&amp;D costs &lt;5% of that."]
      gates:
        original-intact:
          assert: not file("talk.srt").changed
