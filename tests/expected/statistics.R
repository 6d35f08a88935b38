# Writes statistics.json: simulated rows, and what R's own packages make of them.
#
#     cd tests/expected && Rscript statistics.R
suppressPackageStartupMessages({
  library(survey); library(survival); library(cmprsk); library(pROC); library(Hmisc); library(jsonlite)
})
set.seed(1)
n <- 240
horizon <- 5
d <- data.frame(cluster = sort(rep_len(0:23, n)), weight = round(runif(n, 0.5, 4), 1), age = round(rnorm(n, 60, 10)),
                marker = round(rnorm(n), 1), level = sample(0:2, n, TRUE))
d$stratum <- d$cluster %/% 3
linear <- (d$age - 60) / 12 + 0.6 * d$marker + 0.3 * d$level - 1
d$case <- rbinom(n, 1, plogis(linear))
d$risk <- pmin(pmax(round(plogis(1.2 * linear + rnorm(n, 0, 0.5)), 2), 0.01), 0.99)
latent <- cbind(rexp(n, 0.12), rexp(n, 0.25 * exp(linear)), rexp(n, 0.07))
# `time` is full of ties, with events on the horizon itself. `exact_time` has ties only there.
cut_off <- function(time) list(pmin(time, horizon), (max.col(-latent, "first") - 1) * (time <= horizon))
d[c("time", "status")] <- cut_off(ceiling(apply(latent, 1, min) * 4) / 4)
d[c("exact_time", "exact_status")] <- cut_off(round(apply(latent, 1, min), 6))
stopifnot(any(d$time == horizon & d$status == 1), !anyDuplicated(d$exact_time[d$exact_time < horizon]))
d$cloglog <- log(-log(1 - d$risk))
design <- svydesign(~cluster, strata = ~stratum, weights = ~weight, data = d)

incidence <- function(rows) {
  fit <- survfit(Surv(time, factor(status, 0:2)) ~ 1, rows, weights = weight)
  summary(fit, times = horizon, extend = TRUE)$pstate[, 2]
}
benefit <- function(t) {
  treated <- d[d$risk >= t, ]
  sum(treated$weight) / sum(d$weight) * (incidence(treated) - (1 - incidence(treated)) * t / (1 - t))
}
c_index <- function(formula, ...) concordance(formula, d, weights = weight, reverse = TRUE, ...)$concordance
expanded <- finegray(Surv(time, factor(status, 0:2)) ~ cloglog, d, etype = "1")
time_to_event <- list(
  c_index = c_index(Surv(time, status == 1) ~ risk), uno_c = c_index(Surv(time, status == 1) ~ risk, timewt = "n/G2"),
  slope = coef(coxph(Surv(time, status == 1) ~ cloglog, d, weights = weight))[[1]],
  incidence = 1 - summary(survfit(Surv(time, status == 1) ~ 1, d, weights = weight), times = horizon)$surv)
competing <- list(
  c_index = c_index(Surv(ifelse(status == 2, 99, time), status == 1) ~ risk), incidence = incidence(d),
  unweighted_incidence = timepoints(cuminc(d$time, d$status), horizon)$est[[1]],
  unweighted_slope = coef(coxph(Surv(fgstart, fgstop, fgstatus) ~ cloglog, expanded, weights = fgwt))[[1]],
  exact_slope = crr(d$exact_time, d$exact_status, d$cloglog, gtol = 1e-10)$coef[[1]],
  net_benefit = sapply(c(0.1, 0.3), benefit))

formula <- case ~ age + marker + factor(level)
survival <- Surv(time, status == 1) ~ age + marker + factor(level)
tight <- glm.control(epsilon = 1e-14)
coefficients <- function(fit) list(estimate = unname(coef(fit)), se = unname(sqrt(diag(vcov(fit)))))
report <- function(fit, df) c(coefficients(fit), p_level = regTermTest(fit, ~factor(level), df = df)$p[[1]])
surveyed <- function(design) {
  fit <- svyglm(formula, design, family = quasibinomial, control = tight)
  c(report(fit, NULL), list(df = fit$df.residual, lower = unname(confint(fit)[, 1])))
}
cox_design <- svycoxph(survival, design)
null <- glm(case ~ age, binomial, d, control = tight)
rao <- function(small, large) anova(small, update(small, large), test = "Rao")$`Pr(>Chi)`[[2]]
regression <- list(
  plain = report(glm(formula, binomial, d, control = tight), Inf), design = surveyed(design),
  domain = surveyed(subset(design, cluster != 4 & age > 50)),
  weights_alone = report(svyglm(formula, svydesign(~1, weights = ~weight, data = d), family = quasibinomial, control = tight), Inf),
  cox = coefficients(coxph(survival, d)), cox_design = c(coefficients(cox_design), df = cox_design$degf.resid),
  univariable = c(rao(update(null, . ~ 1), . ~ marker), chisq.test(d$case, d$level)$p.value),
  added = rao(null, . ~ . + factor(level)))

knots <- rcspline.eval(qlogis(d$risk), nk = if (min(table(d$case)) >= 100) 4 else 3, knots.only = TRUE)
basis <- function(risk) rcspline.eval(qlogis(risk), knots, inclx = TRUE)
curve <- svyglm(case ~ basis(risk), design, family = quasibinomial, control = tight)
at <- predict(curve, data.frame(risk = c(0.1, 0.5)))
smooth <- list(observed = plogis(as.vector(at)), upper = plogis(as.vector(at) + qt(0.975, degf(design)) * as.vector(SE(at))),
               mean_error = weighted.mean(abs(fitted(curve) - d$risk), d$weight))

curves <- lapply(d[c("risk", "marker")], function(x) roc(d$case, x, direction = "<", quiet = TRUE))
delong <- list(variance = var(curves$risk), p = roc.test(curves$risk, curves$marker)$p.value)

describe <- list(mean = coef(svymean(~age, design))[[1]], sd = sqrt(coef(svyvar(~age, design))[[1]]),
                 quartiles = unname(coef(svyquantile(~age, design, 1:3 / 4, qrule = "school"))))

splines <- lapply(list(
  list(d$age, 4), list(d$age[1:40], 5), list(d$marker, 7), list(d$level[1:30] + d$case[1:30] * 3, 4),
  list(pmax(d$exact_time[d$exact_time < 5], 1), 3), list(pmin(pmax(d$exact_time, 0.5), 4), 5)
), function(case) {
  knots <- suppressWarnings(rcspline.eval(case[[1]], nk = case[[2]], knots.only = TRUE))
  list(values = case[[1]], count = case[[2]], knots = knots, at_largest = I(as.vector(rcspline.eval(max(case[[1]]), knots))))
})

imputed <- list(estimates = c(0.52, 0.61, 0.47, 0.58, 0.66), variances = c(0.011, 0.012, 0.010, 0.013, 0.012))
rubin <- c(imputed, se = sqrt(mice::pool.scalar(imputed$estimates, imputed$variances)$t))

meta <- lapply(c(0.4, 0.05), function(spread) {
  variances <- round(runif(7, 0.01, 0.08), 3)
  estimates <- round(rnorm(7, 1.4, spread), 2)
  fit <- metafor::rma(estimates, variances, test = "knha", control = list(threshold = 1e-12))
  list(estimates = estimates, variances = variances,
       pooled = with(predict(fit), c(pred, se, ci.lb, pi.lb, pi.ub, fit$tau2, fit$I2 / 100)))
})

degrees <- c(1, 2, 7.5, 30, 5000)
distributions <- list(
  degrees = degrees, critical = qt(0.975, degrees), t_at_0.3 = 2 * pt(-0.3, degrees), t_at_12 = 2 * pt(-12, degrees),
  chi_squared_at_3 = pchisq(3, degrees, lower.tail = FALSE), chi_squared_at_200 = pchisq(200, degrees, lower.tail = FALSE),
  f_at_2.5 = pf(2.5, 3, degrees, lower.tail = FALSE))

# Riley's simulation for the Cox-Snell R2 at an AUC of 0.81 and a prevalence of 0.2, on quantiles in place of draws.
normal <- function(count) qnorm(ppoints(count))
simulated <- data.frame(y = rep(0:1, c(8e5, 2e5)), x = c(normal(8e5), normal(2e5) + sqrt(2) * qnorm(0.81)))
fit <- glm(y ~ x, binomial, simulated)
logits <- predict(fit)
variance <- dlogis(logits)
# The three criteria for 24 parameters, a prevalence of 0.174 and a Cox-Snell R2 of 0.288.
shrinkage <- c(0.9, 0.288 / (0.288 + 0.05 * (1 - (0.174^0.174 * 0.826^0.826)^2)))
sample_size <- list(
  development = ceiling(c(24 / ((shrinkage - 1) * log(1 - 0.288 / shrinkage)), (1.96 / 0.05)^2 * 0.174 * 0.826)),
  r_squared = 1 - exp((fit$deviance - fit$null.deviance) / 1e6),
  slope_rows = solve(crossprod(cbind(1, logits) * sqrt(variance)) / 1e6)[2, 2] / (0.1 / 1.96)^2)

rows <- as.list(d[setdiff(names(d), c("stratum", "cloglog"))])
expected <- mget(c("time_to_event", "competing", "regression", "smooth", "delong", "describe", "splines", "rubin", "meta",
                   "distributions", "sample_size", "rows"))
lines <- sprintf('"%s": %s', names(expected), sapply(expected, toJSON, auto_unbox = TRUE, digits = I(12)))
writeLines(c("{", paste(lines, collapse = ",\n"), "}"), "statistics.json")
