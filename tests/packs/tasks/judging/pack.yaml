name: judging
limits: {disk: 4MB, files: 300}
