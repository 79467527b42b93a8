game: gomoku
solver: classic
delays: {think: 120ms}
limits: {time: 30s}
gomoku:
  player: solver
  opponent: solver
  games: 1
