game: minesweeper
display: {use: minefield, window: "^Minefield$"}
minesweeper: {opening: true, games: 3}
restart: [{key: ctrl+n}]
delays: {press: 4ms, step: 4ms, settle: 30ms}
limits: {time: 25s}
