# Prints the values in tests/suite/validation/experiments.rs. Run it from the repository's root.
library(survival)
data <- "../shared/data"
auc <- function(y, score, weight = rep(1, length(y))) concordance(y ~ score, weights = weight)$concordance
fill <- function(rows, from, columns) {
  for (column in columns) rows[is.na(rows[[column]]), column] <- median(from[[column]], na.rm = TRUE)
  rows
}

hospital <- function(name) {
  file <- sprintf("%s/clinical/uci_heart_%s.data", data, name)
  cbind(read.csv(file, header = FALSE, na.strings = c("?", "NaN")), name)
}
heart <- do.call(rbind, lapply(c("cleveland", "hungarian", "switzerland", "va"), hospital))
heart <- transform(heart, V4 = replace(V4, V4 == 0, NA), V5 = replace(V5, V5 == 0, NA), y = as.numeric(V14 > 0))
for (name in unique(heart$name)) {
  out <- heart$name == name
  rows <- fill(heart, heart[!out, ], c("V4", "V5", "V8", "V9", "V10"))
  fit <- glm(y ~ V1 + V2 + factor(V3) + V4 + V5 + V8 + V9 + V10, binomial, rows[!out, ])
  cat(name, auc(rows$y[out], predict(fit, rows[out, ])), "\n")
}

cycle <- function(letter, parts) {
  read <- function(part) haven::read_xpt(sprintf("%s/nhanes/%s_%s.xpt.gz", data, part, letter))
  Reduce(function(left, right) merge(left, right, by = "SEQN", all.x = TRUE), lapply(parts, read))
}
adults <- function(letter, weight = "WTMEC2YR") {
  rows <- cycle(letter, c("DEMO", "BMX", "DIQ", "GHB"))
  rows <- subset(rows, RIDAGEYR >= 20 & !RIDEXPRG %in% 1 & DIQ010 %in% 2:3 & !is.na(LBXGH))
  with(rows, data.frame(
    y = as.numeric(LBXGH >= 6.5), age = RIDAGEYR, sex = RIAGENDR, origin = factor(pmax(RIDRETH3, 2)),
    bmi = BMXBMI, waist = BMXWAIST, weight = rows[[weight]]
  ))
}
earlier <- do.call(rbind, lapply(c("G", "H", "I", "J"), adults))
later <- fill(adults("L", "WTPH2YR"), earlier, c("bmi", "waist"))
earlier <- fill(earlier, earlier, c("bmi", "waist"))
knots <- Hmisc::rcspline.eval(earlier$age, nk = 4, knots.only = TRUE)
curve <- function(age) Hmisc::rcspline.eval(age, knots, inclx = TRUE)
fit <- glm(y ~ curve(age) + sex + origin + bmi + waist, quasibinomial, earlier, weights = weight / mean(weight))
cat("external", auc(later$y, predict(fit, later), later$weight), "\n")

for (years in list(c("E", "2007_2008"), c("F", "2009_2010"))) {
  file <- sprintf("%s/nhanes/NHANES_%s_MORT_2019_PUBLIC.dat.gz", data, years[2])
  lines <- readLines(file)
  field <- function(first, last) suppressWarnings(as.numeric(substr(lines, first, last)))
  deaths <- data.frame(SEQN = field(1, 6), linked = field(15, 15), died = field(16, 16), cause = field(17, 19))
  rows <- merge(cycle(years[1], "DEMO"), cbind(deaths, time = field(46, 48) / 12))
  rows <- subset(rows, RIDAGEYR >= 40 & RIDAGEYR < 80 & RIDSTATR == 2 & linked == 1)
  rows$state <- with(rows, factor(ifelse(died == 1 & time <= 10, ifelse(cause %in% c(1, 5), 1, 2), 0)))
  risk <- summary(survfit(Surv(time, state) ~ 1, rows, weights = WTMEC2YR), times = 10)$pstate[2]
  cat(years[2], nrow(rows), sum(rows$state == 1), risk, "\n")
}
