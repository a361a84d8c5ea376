# bnlearn, for every task of `pit check`. A report quotes a task's block for sending upstream.
library(bnlearn)

tasks <- list(
  "pc" = quote({
    unread <- as.data.frame(matrix(rnorm(20 * length(nodes)), 20, dimnames = list(NULL, nodes)))
    test <- function(x, y, z, data, args) c(0, independent(x, y, z))
    pc.stable(unread, test = "custom-test", fun = test)
  }),
  "knowledge" = quote({
    unread <- as.data.frame(matrix(rnorm(20 * length(nodes)), 20, dimnames = list(NULL, nodes)))
    test <- function(x, y, z, data, args) c(0, independent(x, y, z))
    if (length(tiers) > 1) forbidden <- unique(rbind(forbidden, tiers2blacklist(tiers)))
    pc.stable(unread, test = "custom-test", fun = test,
              blacklist = if (nrow(forbidden)) forbidden, whitelist = if (nrow(required)) required)
  }),
  "data" = quote({
    pc.stable(frame, test = "zf")
  }),
  "cpdag" = quote({
    graph <- empty.graph(nodes)
    arcs(graph) <- arcs
    cpdag(graph)
  }),
  "extension" = quote({
    graph <- empty.graph(nodes)
    arcs(graph, check.cycles = FALSE) <- arcs
    cextend(graph)
  }),
  "d-separation" = quote({
    graph <- empty.graph(nodes)
    arcs(graph) <- arcs
    if (length(given)) dsep(graph, x, y, given) else dsep(graph, x, y)
  })
)

input <- file("stdin", "r")
say <- function(...) {
  cat(..., "\n")
  flush(stdout())
}
independent <- function(x, y, given) {
  say("ask", x, y, given)
  readLines(input, 1) == "true"
}
solve_problem <- function(task, problem) {
  if (length(problem$columns))
    problem$frame <- as.data.frame(problem$columns, col.names = problem$nodes, check.names = FALSE)
  result <- eval(tasks[[task]], problem)
  if (is.logical(result)) c("answer", tolower(result)) else c("graph", t(arcs(result)))
}

say("tasks", names(tasks))
blank <- list(tiers = list(), columns = list())
problem <- blank
while (length(line <- readLines(input, 1))) {
  words <- strsplit(line, " ", fixed = TRUE)[[1]]
  keyword <- words[1]
  rest <- words[-1]
  if (keyword == "run") {
    say(tryCatch(solve_problem(rest, problem),
                 error = function(e) c("error", gsub("\n", " ", conditionMessage(e)))))
    problem <- blank
  } else if (keyword == "tier") {
    problem$tiers <- c(problem$tiers, list(rest))
  } else if (keyword == "column") {
    problem$columns <- c(problem$columns, list(as.numeric(rest)))
  } else if (keyword %in% c("arcs", "forbidden", "required")) {
    problem[[keyword]] <- matrix(rest, ncol = 2, byrow = TRUE)
  } else {
    problem[[keyword]] <- rest
  }
}
