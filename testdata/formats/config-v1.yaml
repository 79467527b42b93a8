# A frozen config of format version 1, with every general key. It must load in every release.
version: 1
game: match3
solver: {use: classic, time: 50ms, weights: {cascade: 2}}
display: {use: desktop, window: "^KDiamond$", capture: native}
board:
  region: {x: 48, y: 54, width: 704, height: 704}
  rows: 8
  cols: 8
palette: {red: "#c0392b", Blue: "#00f", 綠: [0, 160, 60]}
looks: game.looks.json
delays: {press: 25ms, step: 15ms, settle: 70ms, resume: 1s, think: 300ms..1.8s}
limits: {moves: 500, time: 10m, lost: 1h}
stop: {key: ctrl+f8, corner: false}
seed: 1
match3:
  swap: drag
  stuck: restart
restart: [{key: ctrl+n}, {wait: 1s}, {click: [400, 30]}]
plugin_dirs: [.]
log: run.log
