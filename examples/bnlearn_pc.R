# bnlearn's PC behind the protocol of `pit check`. To check your own PC, replace `learn`.
#
#   pit check --command 'Rscript examples/bnlearn_pc.R'

# Returns a matrix with a row (from, to) for each arc. An undirected edge is both arcs.
learn <- function(nodes, independent) {
  unread <- as.data.frame(matrix(rnorm(20 * length(nodes)), 20, dimnames = list(NULL, nodes)))
  test <- function(x, y, z, data, args) c(0, independent(x, y, z))  # A statistic and a p-value
  bnlearn::arcs(bnlearn::pc.stable(unread, test = "custom-test", fun = test))
}

input <- file("stdin", "r")
say <- function(...) {
  cat(..., "\n")
  flush(stdout())
}
independent <- function(x, y, given) {
  say("ask", x, y, given)
  readLines(input, 1) == "true"
}

say("tasks pc")
while (length(line <- readLines(input, 1))) {
  words <- strsplit(line, " ")[[1]]
  if (words[1] == "nodes") nodes <- words[-1]
  if (words[1] == "run") say("graph", t(learn(nodes, independent)))
}
