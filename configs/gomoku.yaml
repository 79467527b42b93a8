# Gomoku against the computer. Open the address that it prints; the page can change all of this.
version: 1
game: gomoku
solver: {use: search, level: medium, time: 1s} # levels: beginner, easy, medium, hard, full
delays: {think: 300ms..1.8s}

gomoku:
  mode: local
  player: human
  opponent: solver # or human, classic, or a whole solver section
  side: black # black moves first
  rule: freestyle # or standard, renju
  size: 15
  # opening: swap2   # one side places three stones, and the other chooses a colour
  # clock: 5m+3s     # time for a game, and the gain with each move
  # load: game.sgf   # start from an SGF, .psq or move-string file
  # moves: h8 i9     # or from these moves
  # resume: true     # or from the last match
