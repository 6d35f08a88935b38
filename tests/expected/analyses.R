# Writes analyses.csv, a small made-up survey, and analyses.json: what R's packages give on it.
#
#     cd tests/expected && Rscript analyses.R
suppressPackageStartupMessages({ library(survey); library(survival); library(pROC); library(jsonlite) })
set.seed(1)
n <- 240
d <- data.frame(id = 1:n, stratum = rep(1:6, each = 40), psu = rep(1:24, each = 10), person = rep(1:(n / 2), each = 2),
  weight = round(runif(n, 1, 5), 1), age = round(rnorm(n, 55, 12)), smoker = rbinom(n, 1, 0.4),
  colour = sample(c("blue", "green", "red"), n, TRUE))
linear <- 0.05 * (d$age - 55) + 0.8 * d$smoker + 0.5 * (d$colour == "red") - 1
d$y <- rbinom(n, 1, plogis(linear))
d$time <- round(rexp(n, exp(linear) / 3), 2) + 0.01
d$event <- rbinom(n, 1, 0.8)
d$first <- round(plogis(linear), 2)
d$second <- round(plogis(linear + rnorm(n)), 2)
d$third <- round(plogis(linear + rnorm(n, sd = 0.5)), 2)
d$age[sample(n, 14)] <- NA
write.csv(d, "analyses.csv", row.names = FALSE, quote = FALSE, na = "")

known <- d[!is.na(d$age), ]
design <- svydesign(~psu, strata = ~stratum, weights = ~weight, data = d)
ratios <- function(fit, limits = confint.default(fit)) {
  table <- coef(summary(fit))
  terms <- setdiff(rownames(table), "(Intercept)")
  lapply(terms, function(term) unname(c(exp(c(coef(fit)[term], limits[term, ])), table[term, ncol(table)])))
}
both <- function(fit) list(crude = do.call(c, lapply(c("age", "smoker", "colour"), fit)), adjusted = fit("age + smoker + colour"))
logistic <- function(terms) glm(paste("y ~", terms), binomial, known, control = list(epsilon = 1e-14))
surveyed <- function(design) function(terms) {
  fit <- svyglm(paste("y ~", terms), subset(design, !is.na(age)), family = quasibinomial, control = list(epsilon = 1e-14))
  ratios(fit, confint(fit))
}
by_person <- svyglm(y ~ age + smoker + colour, svydesign(~person, weights = ~1, data = known), family = quasibinomial,
  control = list(epsilon = 1e-14))
hazards <- function(terms) ratios(coxph(as.formula(paste("Surv(pmin(time, 5), event * (time <= 5)) ~", terms)), known))

knots <- Hmisc::rcspline.eval(known$age, nk = 3, knots.only = TRUE)
basis <- function(age) Hmisc::rcspline.eval(age, knots, inclx = TRUE)
curved <- logistic("basis(age) + smoker * colour")
change <- diff(basis(quantile(known$age, c(0.25, 0.75), type = 2)))

curves <- lapply(d[c("first", "second", "third")], function(risk) roc(d$y, risk, direction = "<", quiet = TRUE))
tests <- lapply(curves[-1], roc.test, curves$first)
bins <- split(d, pmin(floor(d$first / 0.25), 3))
bins <- bins[sapply(bins, nrow) >= 20]
benefit <- function(flagged, t) weighted.mean(flagged * (d$y - (1 - d$y) * t / (1 - t)), d$weight)
smokers <- subset(design, smoker == 1)

write_json(list(
  complete = nrow(known),
  plain = both(function(terms) ratios(logistic(terms))), survey = both(surveyed(design)), cox = both(hazards),
  person_se = unname(SE(by_person)[-1]),
  spline = exp(sum(change * coef(curved)[2:3])), interaction = exp(coef(curved)[["smoker:colourred"]]),
  delong = list(z = unname(sapply(tests, `[[`, "statistic")), holm = unname(p.adjust(sapply(tests, `[[`, "p.value")))),
  subgroup_auc = unname(sapply(split(d, d$colour), function(g) auc(roc(g$y, g$first, direction = "<", quiet = TRUE)))),
  bins = unname(lapply(bins, function(b) c(nrow(b), weighted.mean(b$first, b$weight), weighted.mean(b$y, b$weight)))),
  benefit = lapply(c(0.15, 0.3, 0.35), function(t) c(t, benefit(d$first >= t, t), benefit(1, t))),
  smokers = with(d[d$smoker == 1, ], list(n = length(y), events = sum(y), missing = sum(is.na(age)), red = sum(colour == "red"),
    mean = mean(age, na.rm = TRUE), sd = sd(age, na.rm = TRUE), median = median(age, na.rm = TRUE),
    weighted_mean = coef(svymean(~age, smokers, na.rm = TRUE))[[1]],
    # With na.rm, survey 4.1 would count the missing rows in its factor n / (n - 1).
    weighted_sd = sqrt(coef(svyvar(~age, subset(smokers, !is.na(age))))[[1]]),
    weighted_red = coef(svymean(~colour, smokers))[["colourred"]]))
), "analyses.json", auto_unbox = TRUE, digits = I(10))
