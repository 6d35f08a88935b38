# Times the optimism bootstrap against rms::validate, and Cox fits against survival::coxph.
#
#     Rscript benches/validation.R target/release/prespec ../shared
#
# R is timed on the statistical call alone, with its data in memory. prespec is timed as a whole command: it
# reads the data, validates the model, fills its cache and writes the report. R uses one core, and prespec all of them,
# so the processor's seconds are given too.
suppressPackageStartupMessages({ library(rms); library(survival) })
arguments <- normalizePath(commandArgs(trailingOnly = TRUE), mustWork = TRUE)
stopifnot("give the prespec binary and the shared folder" = length(arguments) == 2)
clinical <- file.path(arguments[2], "data", "clinical")
set.seed(1)

# Elapsed and processor seconds, those of child processes included.
timed <- function(work) with(as.list(system.time(work)), c(elapsed, user.self + sys.self + user.child + sys.child))

# A run with an empty cache.
prespec <- function(lines) {
  folder <- tempfile()
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  writeLines(lines, file.path(folder, "a.study"))
  flags <- c("run", folder, "--out", file.path(folder, "out"), "--cache", file.path(folder, "cache"))
  timed(stopifnot(system2(arguments[1], shQuote(flags), stdout = FALSE, stderr = FALSE) == 0))
}

line <- function(work, peer, theirs, ours) {
  cat(sprintf("| %s | `%s` | %.1f (%.1f) | %.1f (%.1f) | %.1f (%.1f) |\n", work, peer, theirs[1], theirs[2], ours[1], ours[2],
              theirs[1] / ours[1], theirs[2] / ours[2]))
}
cat("| Work | In R | R, seconds (CPU) | prespec, seconds (CPU) | Ratio (CPU) |\n|---|---|--:|--:|--:|\n")

gusto <- transform(read.csv(file.path(clinical, "gusto.csv.gz"), stringsAsFactors = TRUE),
                   low_pressure = pmin(sysbp, 120), fast_pulse = pmax(pulse - 50, 0))
# lrm does not converge on this model in its default 12 iterations.
fit <- lrm(day30 ~ tx + age + Killip + low_pressure + pulse + fast_pulse + pmi + miloc, gusto, x = TRUE, y = TRUE, maxit = 30)
study <- sub("../data/clinical", clinical, readLines(file.path(arguments[2], "design", "heart_attack.study")), fixed = TRUE)
study <- c(grep("^analysis", study, value = TRUE, invert = TRUE), "analysis corrected = optimism(replicates = 200)")
line("200 optimism replicates on GUSTO-I", "rms::validate", timed(validate(fit, B = 200, maxit = 30)), prespec(study))

# A command cannot make one bare fit, so both sides fit 50 bootstrap samples. prespec also predicts every row with each.
rows <- 50000
x <- matrix(round(rnorm(rows * 10), 3), rows, dimnames = list(NULL, paste0("x", 1:10)))
ends <- cbind(rexp(rows, 0.1 * exp(x %*% seq(-0.4, 0.5, 0.1))), pmin(runif(rows, 0, 12), 5))
people <- data.frame(x, time = ceiling(pmin(ends[, 1], ends[, 2]) * 365) / 365, event = as.numeric(ends[, 1] < ends[, 2]))
file <- tempfile(fileext = ".csv")
write.csv(people, file, row.names = FALSE)
samples <- replicate(50, people[sample(rows, replace = TRUE), ], simplify = FALSE)
study <- c(sprintf('dataset people { read "%s" }', file), "outcome ill { time = time, event = event == 1, horizon = 5 }",
           "scenario all = columns(except = [time, event])", "split { test few = random(0.01) }", "model cox = cox()",
           "analysis fits = instability(replicates = 50)")
line("50 Cox fits, 50,000 simulated rows and 10 columns", "coxph",
     timed(for (sample in samples) coxph(Surv(time, event) ~ ., sample)), prespec(study))
