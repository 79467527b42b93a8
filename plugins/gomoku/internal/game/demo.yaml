game: gomoku
solver: {use: search, time: 100ms}
delays: {think: 150ms}
limits: {time: 30s}
gomoku:
  player: solver
  opponent: classic
  side: white
