# Waits for a player who runs gomoku-client.yaml, or netcat.
version: 1
game: gomoku

gomoku:
  mode: server
  # Only this machine can reach 127.0.0.1. For your network, write 0.0.0.0:7015 and set a
  # secret; the server then prints the address to give the other player.
  address: 127.0.0.1:7015
  # secret: a word that you both know
  player: human # or solver
  rule: freestyle # the server's rule, size, opening and clock hold for both
  size: 15
  # opening: swap2
  # clock: 5m+3s
  grace: 2m # how long the other end may stay away
