# Writes centres.csv and gaps.csv, which are simulated, and expected.json: what R's packages give on them.
#
#     cd tests/expected/validation && Rscript make.R
suppressPackageStartupMessages({ library(survival); library(cmprsk); library(mice); library(metafor); library(jsonlite) })
set.seed(1)

# Two visits a person in five centres. One second visit in ten is to another centre.
n <- 600
twice <- function(values) rep(values, each = 2)
d <- data.frame(id = 1:n, person = twice(1:(n / 2)), centre = twice(rep_len(1:5, n / 2)), a = round(rnorm(n), 2),
                b = round(twice(rnorm(n / 2)), 2), noise = round(rnorm(n), 2), weight = round(runif(n, 0.5, 3), 1),
                sex = twice(sample(c("female", "male"), n / 2, TRUE, c(0.4, 0.6))))
moves <- d$id %% 20 == 0
d$centre[moves] <- sample(1:4, sum(moves), TRUE)
linear <- 0.9 * d$a + 0.6 * d$b + c(-0.6, -0.2, 0, 0.3, 0.6)[d$centre]
d$y <- rbinom(n, 1, plogis(linear - 0.8))
d$given <- round(plogis(1.5 * (0.9 * d$a + 0.6 * d$b)), 4)
ends <- cbind(runif(n, 1, 14), rexp(n, 0.08 * exp(linear)), rexp(n, 0.05 * exp(0.4 * d$b)))
d$time <- round(apply(ends, 1, min), 6)
d$status <- max.col(-ends, "first") - 1
write.csv(d, "centres.csv", row.names = FALSE, quote = FALSE)
d$status[d$time > 5] <- 0
d$time <- pmin(d$time, 5)

area <- function(y, score) (mean(rank(score)[y == 1]) - (sum(y) + 1) / 2) / sum(y == 0)
slope <- function(y, logit) glm.fit(cbind(1, logit), y, family = binomial())$coefficients[[2]]
incidence <- function(rows) timepoints(cuminc(rows$time, rows$status), max(rows$time))$est[[1]]
logistic <- function(rows) glm(y ~ a + b + noise, binomial, rows)
cox_risk <- function(rows, target, weighted = FALSE) {
  rows$w <- if (weighted) rows$weight else 1
  fit <- coxph(Surv(time, factor(status, 0:2)) ~ a + b + noise, rows, weights = w, id = id, ties = "efron", model = TRUE)
  curves <- survfit(fit, target)
  list(coefficients = unname(coef(fit)[1:3]), risk = curves$pstate[length(curves$time), , 2])
}

left_out <- lapply(1:5, function(centre) {
  own <- d[d$centre == centre, ]
  others <- d[!d$person %in% own$person, ]
  logit <- predict(logistic(others), own)
  list(binary = list(auc = area(own$y, logit), slope = slope(own$y, logit), oe_ratio = mean(own$y) / mean(plogis(logit))),
       competing = list(oe_ratio = incidence(own) / mean(cox_risk(others, own)$risk)))
})

pooled <- function(estimate, se, link, derivative, inverse) {
  fit <- rma(link(estimate), sei = se * derivative(estimate), test = "knha", control = list(threshold = 1e-12))
  list(estimate = estimate, se = se, pooled = with(predict(fit, transf = inverse), c(pred, ci.lb, ci.ub, pi.lb, pi.ub)))
}
pooling <- list(
  auc = pooled(c(0.71, 0.84, 0.78, 0.9, 0.75), c(0.03, 0.02, 0.04, 0.02, 0.025), qlogis, function(p) 1 / (p * (1 - p)), plogis),
  oe_ratio = pooled(c(0.7, 1.3, 1, 0.9), c(0.07, 0.1, 0.12, 0.05), log, function(ratio) 1 / ratio, exp),
  slope = pooled(c(0.6, 1.3, 1.1), c(0.1, 0.2, 0.15), identity, function(value) 1, identity))

# The bootstrap of persons, on few enough rows for the optimism to be plain.
few <- d[d$id <= 120, ]
draw <- function() few[as.vector(outer(-1:0, 2 * sample(60, replace = TRUE), `+`)), ]
measures <- function(model, rows) {
  logit <- predict(model, rows)
  c(auc = area(rows$y, logit), brier = mean((rows$y - plogis(logit))^2), slope = slope(rows$y, logit))
}
cox <- function(rows) coxph(Surv(time, status == 1) ~ a + b + noise, rows)
cox_measures <- function(model, rows) {
  score <- predict(model, rows)
  c(c_index = concordance(Surv(rows$time, rows$status == 1) ~ score, reverse = TRUE)$concordance,
    slope = coef(coxph(Surv(rows$time, rows$status == 1) ~ score))[[1]])
}
optimism <- function(fit, measures, replicates = 1000) {
  gaps <- replicate(replicates, { rows <- draw(); model <- fit(rows); measures(model, rows) - measures(model, few) })
  apparent <- measures(fit(few), few)
  sapply(names(apparent), function(name) list(
    apparent = apparent[[name]], optimism = mean(gaps[name, ]), se = sd(gaps[name, ]) / sqrt(replicates)), simplify = FALSE)
}
risks <- replicate(1000, predict(logistic(draw()), few, type = "response"))
original <- fitted(logistic(few))
bootstrap <- list(
  binary = optimism(logistic, measures), cox = optimism(cox, cox_measures),
  instability = list(estimate = mean(abs(risks - original)), reclassified = mean((risks >= 0.3) != (original >= 0.3)),
                     width = mean(diff(apply(risks, 1, quantile, c(0.025, 0.975))))))

# With as many folds as persons, cross-validation involves no chance.
first <- d[d$id <= 200, ]
updated <- function(formula) {
  held_out <- unlist(lapply(1:100, function(p) predict(glm(formula, binomial, first[first$person != p, ]), first[first$person == p, ], type = "response")))
  list(line = unname(c(coef(glm(formula, binomial, first)), 1)[1:2]), brier = mean((first$y - held_out)^2))
}
cloglog <- log(-log(1 - d$given))
fine_gray <- crr(d$time, d$status, cloglog, gtol = 1e-10)$coef[[1]]
level <- uniroot(function(a) mean(1 - exp(-exp(a + fine_gray * cloglog))) - incidence(d), c(-5, 5), tol = 1e-12)$root
recalibration <- list(intercept = updated(y ~ offset(qlogis(given))), both = updated(y ~ qlogis(given)), competing = c(level, fine_gray))

share <- function(hits) c(mean(hits), mean(hits) * (1 - mean(hits)) / length(hits))
by_sex <- lapply(split(d, d$sex), function(g) cbind(
  sensitivity = share(g$given[g$y == 1] >= 0.5), specificity = share(g$given[g$y == 0] < 0.5),
  slope = c(1, 0) * coef(fit <- glm(y ~ qlogis(given), binomial, g))[[2]] + c(0, 1) * vcov(fit)[2, 2],
  citl = c(coef(fit <- glm(y ~ offset(qlogis(given)), binomial, g))[[1]], NA)))
fairness <- sapply(colnames(by_sex$male), function(name) list(
  estimate = by_sex$female[[1, name]] - by_sex$male[[1, name]], se = sqrt(by_sex$female[[2, name]] + by_sex$male[[2, name]])), simplify = FALSE)

held <- d[d$centre == 5, ]
weighted <- cox_risk(d[d$centre != 5, ], held, weighted = TRUE)
observed <- summary(survfit(Surv(time, factor(status, 0:2)) ~ 1, held, weights = weight), times = 5)$pstate[, 2]
weighted$oe_ratio <- observed / weighted.mean(weighted$risk, held$weight)

# Values go missing at random given the outcome and another predictor.
n <- 800
g <- data.frame(b = round(rnorm(n), 2))
g$a <- round(0.6 * g$b + 0.8 * rnorm(n), 2)
g$smoker <- rbinom(n, 1, plogis(0.8 * g$b))
linear <- g$a + 0.4 * g$b + 0.8 * g$smoker
g$y <- rbinom(n, 1, plogis(linear - 1))
g$time <- round(rexp(n, 0.1 * exp(0.7 * linear)), 3) + 0.001
g$a[runif(n) < plogis(-1.6 + 1.2 * g$y + 0.5 * g$b)] <- NA
g$smoker[runif(n) < plogis(-2 + g$y)] <- NA
write.csv(g, "gaps.csv", row.names = FALSE, quote = FALSE, na = "")
g <- transform(g, smoker = factor(smoker), event = as.numeric(time <= 5), time = pmin(time, 5))
g$hazard <- nelsonaalen(g, time, event)
rubin <- function(fits, names) with(summary(pool(fits)), setNames(Map(function(e, s) list(estimate = e, se = s), estimate, std.error), names))
impute <- function(columns) mice(g[c("a", "b", "smoker", columns)], m = 100, printFlag = FALSE)
imputed <- list(
  binary = rubin(with(impute("y"), glm(y ~ a + b + smoker, binomial)), c("intercept", "a", "b", "smoker")),
  cox = rubin(with(impute(c("event", "hazard")), coxph(Surv(g$time, event) ~ a + b + smoker)), c("a", "b", "smoker")))

expected <- mget(c("left_out", "pooling", "bootstrap", "recalibration", "fairness", "weighted", "imputed"))
lines <- sprintf('"%s": %s', names(expected), sapply(expected, toJSON, auto_unbox = TRUE, digits = I(10), na = "null"))
writeLines(c("{", paste(lines, collapse = ",\n"), "}"), "expected.json")
