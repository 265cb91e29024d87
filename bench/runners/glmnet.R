# Times one job of glmnet's. Its arguments are the job's file, as an R list, and the timing's. case.ts describes both.
suppressMessages(library(glmnet))

paths <- commandArgs(trailingOnly = TRUE)
job <- dget(paths[1])
rows <- job$data$rows
columns <- job$data$columns
x <- matrix(readBin(job$files$x, "double", rows * columns), rows, columns, byrow = TRUE)
y <- readBin(job$files$y, "double", rows)

options <- job$options
# glmnet halves the squared loss.
if (!is.null(job$strengths)) options$lambda <- job$strengths / (if (is.null(options$family)) 2 else 1)
call <- as.call(c(as.name(job$call), quote(x), quote(y), options))

status_megabytes <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line)) * 1024 / 1e6
}

seconds <- c()
timed_call <- function() {
  # Otherwise a call would pay to collect the garbage of the one before.
  gc()
  start <- Sys.time()
  model <- eval(call)
  seconds <<- c(seconds, as.numeric(Sys.time() - start, units = "secs"))
  model
}

set.seed(1)
invisible(gc())
cat("5", file = "/proc/self/clear_refs")
before <- status_megabytes("VmRSS")
model <- timed_call()
megabytes <- status_megabytes("VmHWM") - before

# The collections count toward the least time, since they may take longer than the calls.
later_start <- Sys.time()
while (sum(seconds) < job$repeats$mostSeconds &&
  (length(seconds) <= job$repeats$calls || as.numeric(Sys.time() - later_start, units = "secs") < job$repeats$leastSeconds)) {
  timed_call()
}

fits <- if (job$call == "cv.glmnet") coef(model, s = "lambda.min") else coef(model)
# Above two classes there is a matrix for each class.
fits <- as.matrix(if (is.list(fits)) do.call(rbind, fits) else fits)
as_json <- function(items) paste0("[", paste(items, collapse = ","), "]")
parameters <- as_json(apply(fits, 2, function(fit) as_json(sprintf("%.17g", fit))))
cat(
  '{"seconds":', as_json(seconds), ',"megabytes":', megabytes, ',"answer":{"parameters":', parameters, "}}",
  file = paths[2]
)
