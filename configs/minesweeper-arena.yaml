# Compares minesweeper solvers on the same fields, with no screen.
version: 1
game: minesweeper
seed: 1

minesweeper:
  mode: arena
  opening: false # classic: the first click is safe, but need not open an area
  arena:
    solvers: [lookahead, safest]
    games: 200
    cols: 30
    rows: 16
    mines: 99
