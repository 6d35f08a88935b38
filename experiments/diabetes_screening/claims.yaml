# The figures that Yang et al. print (JMIR Med Inform 2020;8(6):e15431), as they print them.
# The verdict is `differs`, and should be: the paper's cohort cannot be rebuilt from its methods, and the closest
# reading has 10,098 rows. Only what depends on the random split has a tolerance: 0.01 for an AUC in 2015–2016, and
# 0.03 for one in the internal test rows, which the split itself draws.

- { says: "Complete rows", path: cohort.n, value: "8,057" }
- { says: "Cases", path: cohort.events, value: "1,336" }
- { says: "Rows in 2015–2016", path: partitions.validation.n, value: "2,751" }
- { says: "Cases in 2015–2016", path: partitions.validation.events, value: "507" }
- { says: "Rows in 2011–2014", path: analyses.associations, where: { predictor: age, adjustment: adjusted }, field: n, value: "5,306" }

- { says: "AUC in 2015–2016, lda", path: performance.validation.published.lda.auc, value: "0.846", within: 0.01 }
- { says: "AUC in 2015–2016, easy_lda", path: performance.validation.published.easy_lda.auc, value: "0.849", within: 0.01 }
- { says: "AUC in 2015–2016, forest", path: performance.validation.published.forest.auc, value: "0.828", within: 0.01 }
- { says: "AUC in 2015–2016, easy_forest", path: performance.validation.published.easy_forest.auc, value: "0.836", within: 0.01 }
- { says: "AUC in 2015–2016, svm", path: performance.validation.published.svm.auc, value: "0.811", within: 0.01 }
- { says: "AUC in 2015–2016, easy_svm", path: performance.validation.published.easy_svm.auc, value: "0.848", within: 0.01 }

- { says: "Internal AUC, lda", path: performance.internal.published.lda.auc, value: "0.864", within: 0.03 }
- { says: "Internal AUC, easy_lda", path: performance.internal.published.easy_lda.auc, value: "0.867", within: 0.03 }
- { says: "Internal AUC, forest", path: performance.internal.published.forest.auc, value: "0.836", within: 0.03 }
- { says: "Internal AUC, easy_forest", path: performance.internal.published.easy_forest.auc, value: "0.850", within: 0.03 }
- { says: "Internal AUC, svm", path: performance.internal.published.svm.auc, value: "0.796", within: 0.03 }
- { says: "Internal AUC, easy_svm", path: performance.internal.published.easy_svm.auc, value: "0.861", within: 0.03 }

- { says: "Adjusted odds ratio, age", path: analyses.associations, where: { predictor: age, adjustment: adjusted }, value: "1.05" }
- { says: "Adjusted odds ratio, female", path: analyses.associations, where: { predictor: female, adjustment: adjusted }, value: "0.62" }
- { says: "Adjusted odds ratio, waist", path: analyses.associations, where: { predictor: waist, adjustment: adjusted }, value: "0.99" }
- { says: "Adjusted odds ratio, sagittal", path: analyses.associations, where: { predictor: sagittal, adjustment: adjusted }, value: "1.16" }
- { says: "Adjusted odds ratio, leg", path: analyses.associations, where: { predictor: leg, adjustment: adjusted }, value: "0.85" }
- { says: "Adjusted odds ratio, pulse", path: analyses.associations, where: { predictor: pulse, adjustment: adjusted }, value: "1.02" }
- { says: "Adjusted odds ratio, never_smoked", path: analyses.associations, where: { predictor: never_smoked, adjustment: adjusted }, value: "1.13" }
- { says: "Adjusted odds ratio, rarely_drinks", path: analyses.associations, where: { predictor: rarely_drinks, adjustment: adjusted }, value: "1.31" }
- { says: "Adjusted odds ratio, hypertension", path: analyses.associations, where: { predictor: hypertension, adjustment: adjusted }, value: "1.02" }
- { says: "Adjusted odds ratio, no_family_history", path: analyses.associations, where: { predictor: no_family_history, adjustment: adjusted }, value: "0.32" }
- { says: "Adjusted odds ratio, health", path: analyses.associations, where: { predictor: health, adjustment: adjusted }, value: "1.59" }
- { says: "Adjusted odds ratio, no_weight_control", path: analyses.associations, where: { predictor: no_weight_control, adjustment: adjusted }, value: "0.55" }
