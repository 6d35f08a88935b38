# Simulates rows.csv, and writes what R makes of it to regression.json. Run it from this folder.
library(survival)
set.seed(1)
n <- 240
d <- data.frame(a = round(rnorm(n), 3), b = round(runif(n, -2, 2), 3), c = rbinom(n, 1, 0.4), d = round(rexp(n), 1))
risk <- with(d, 0.9 * a - 0.5 * b + 0.8 * c)
d$case <- rbinom(n, 1, plogis(risk - 1))
d$weight <- round(runif(n, 0.3, 1.7), 2)
ends <- ceiling(4 * cbind(runif(n, 0, 9), rexp(n, 0.2 * exp(risk)), rexp(n, 0.1 * exp(0.4 * d$d - 0.3 * d$a)))) / 4
d$time <- pmin(apply(ends, 1, min), 5)
d$status <- ifelse(apply(ends, 1, min) > 5, 0, 3 - apply(ends[, 3:1], 1, which.min))
write.csv(d, "rows.csv", row.names = FALSE, quote = FALSE)

x <- as.matrix(d[1:4])
first <- d[1:20, ]
cluster <- (seq_len(n) - 1) %/% 3
out <- list()

logistic <- function(formula) {
  suppressWarnings(glm(formula, binomial, d, weights = weight, control = list(epsilon = 1e-14, maxit = 50)))
}
full <- logistic(case ~ a + b + c + d)
small <- logistic(case ~ a + b)
out$logistic_coefficients <- coef(full)
out$logistic_covariance <- vcov(full)
out$logistic_offset <- coef(logistic(case ~ a + b + offset(d)))
out$logistic_score <- anova(small, full, test = "Rao")$Rao[2]
design <- survey::svydesign(~1, weights = ~weight, data = d)
sandwich <- survey::svyglm(case ~ a + b + c + d, design, family = quasibinomial, control = list(epsilon = 1e-14))
out$logistic_sandwich <- vcov(sandwich) * (n - 1) / n

cox <- function(formula, ...) {
  environment(formula) <- environment()
  coxph(formula, d, weights = weight, robust = FALSE, eps = 1e-11, model = TRUE, ...)
}
full <- cox(Surv(time, status == 1) ~ a + b + c + d)
small <- cox(Surv(time, status == 1) ~ a + b)
out$cox_coefficients <- coef(full)
out$cox_covariance <- vcov(full)
out$cox_residuals <- residuals(full, "score", weighted = TRUE)
out$cox_offset <- coef(cox(Surv(time, status == 1) ~ a + b + offset(d)))
out$cox_ridge <- coef(cox(Surv(time, status == 1) ~ ridge(a, b, c, d, theta = 10, scale = FALSE)))
null <- cox(Surv(time, status == 1) ~ a + b + c + d, init = c(coef(small), 0, 0), iter.max = 0)
out$cox_score <- null$score
information <- solve(null$var)
scores <- residuals(null, "score", weighted = TRUE)
efficient <- rowsum(scores[, 3:4] - scores[, 1:2] %*% solve(information[1:2, 1:2], information[1:2, 3:4]), cluster)
out$cox_robust_score <- colSums(efficient) %*% solve(crossprod(efficient), colSums(efficient))
out$cox_risk <- 1 - summary(survfit(full, first), times = 5)$surv
# Without ties, since for several causes survfit leaves the tied rows at risk, which lowers the incidence.
both <- coxph(Surv(time - seq_len(n) * 1e-4, factor(status)) ~ a + b + c + d, d, weights = weight, id = seq_len(n), ties = "efron", eps = 1e-11)
curves <- survfit(both, first)
out$cox_incidence <- curves$pstate[length(curves$time), , 2]

out$lda <- predict(MASS::lda(x, d$case), x[1:20, ])$posterior[, 2]
out$knn_tied <- sapply(1:20, function(row) {
  distance <- colSums((t(x[, 3:4]) - x[row, 3:4])^2)
  mean(d$case[distance <= sort(distance)[7] + 1e-9])
})

numbers <- sapply(out, function(values) paste(sprintf("%.12g", values), collapse = ", "))
writeLines(c("{", paste0('"', names(out), '": [', numbers, "]", collapse = ",\n"), "}"), "regression.json")
