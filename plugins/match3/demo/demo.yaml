# The practice game's levels. The looks were taught with "gridpilot calibrate --labels" on pictures from
# "go test ./plugins/match3/internal/practice -run BuiltInLevels -pictures DIR".
game: match3
match3: {rules: modern}
display: {use: practice, window: "^Practice$", mode: levels}
buttons:
  - {picture: next.png, means: won}
  - {picture: try-again.png, means: lost}
  - {picture: got-it.png}
readouts:
  moves_left: {region: {x: 38, y: 42, width: 72, height: 34}}
  score: {region: {x: 368, y: 42, width: 90, height: 34}}
  goal_only: {region: {x: 212, y: 54, width: 50, height: 24}}
  goal_left: {region: {x: 156, y: 54, width: 50, height: 24}}
  goal_right: {region: {x: 268, y: 54, width: 50, height: 24}}
board:
  region: {x: 32, y: 96, width: 432, height: 432}
  rows: 9
  cols: 9
palette:
  red: "#dc3849"
  green: "#32b858"
  blue: "#326ce2"
  yellow: "#ebcd37"
  purple: "#aa48db"
  orange: "#ef8529"
looks: demo.looks.json
limits: {moves: 30, time: 25s}
