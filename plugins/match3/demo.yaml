game: match3
display: {use: practice, window: "^Practice$"}
board:
  region: {x: 32, y: 96, width: 384, height: 384}
  rows: 8
  cols: 8
limits: {moves: 30, time: 25s}
