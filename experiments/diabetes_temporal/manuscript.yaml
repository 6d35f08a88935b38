# The author's prose, in Markdown. It cites results by path, so it cannot go stale.
# This is a worked example with no authors, so authorship, ethics, funding and the like are left as gaps.

keywords: [diabetes, screening, prediction model, temporal validation, survey weights, NHANES]

abstract_background: >
  Machine learning is often proposed for recognising diabetes from routine measurements, but its gain over logistic
  regression is seldom measured in later data and with the survey design respected.
abstract_objectives: >
  To compare five machine-learning models with logistic regression for prevalent diabetes in US adults, with and
  without two lipid measurements.
abstract_data: >
  We used six cycles of the National Health and Nutrition Examination Survey (NHANES): 2007–2014 for development and
  2015–2018 for testing.
abstract_setting: NHANES samples the civilian population of the United States who do not live in institutions.
abstract_conclusion: >
  Boosting gained little over logistic regression without lipids, and somewhat more with them. The models recognise
  diabetes that is already present, most of it diagnosed, and have not been shown to find new cases.

background: |
  Diabetes can be present for years before it is diagnosed, so a model that picks out likely cases from simple
  measurements could direct blood tests to the people who most need them. Flexible learners can fit interactions and
  curvature that a plain logistic regression misses. Whether that matters depends on how they are compared: on the same
  participants, in a later period, and with uncertainty that reflects how the sample was drawn.

  This study repeats the design of the manuscript *Performance Analysis of Supervised Learning Models for Diabetes Risk
  Prediction*. Its cohort, outcome and predictors follow that manuscript. Its tuning grids were not available, so ours
  are our own, with the same number of candidates.
intended_use: >
  The models are a methodological comparison, and are not meant for clinical use. A model of this kind would serve
  adults in primary care or community screening, to suggest who should be offered a test of glycated haemoglobin (HbA1c).
inequalities: >
  In the United States, diabetes is more common with age and with low income, and among Black and Hispanic adults than
  among White adults. Access to testing, and so the chance of a diagnosis, is also unequal.
objectives: >
  We asked whether any of five machine-learning models discriminates better than logistic regression in a later
  period, and how much total and high-density lipoprotein (HDL) cholesterol add to predictors that need no laboratory.

data_sources: >
  NHANES is a repeated cross-sectional survey by the US National Center for Health Statistics. It draws a stratified,
  multistage sample, and oversamples some groups. With its weights, it represents the civilian population who do not
  live in institutions. We chose it because it is public, and measures HbA1c whether or not diabetes has been diagnosed.
dates: >
  The six two-year cycles ran from 2007 to 2018. Each participant was surveyed once, and there was no follow-up.
setting: >
  Participants were interviewed at home and examined in mobile centres, in counties sampled across the United States.
treatments: >
  Use of insulin or of tablets that lower blood glucose counted as diabetes. No other treatment was taken into account,
  so blood pressure and cholesterol are as measured, treated or not.
data_quality: >
  We used the public files as released. Refusals and answers of “don’t know” to the questions on education, smoking
  and activity were set to missing. Age was capped at 80 years, as it is in the public files. We did not compare the
  quality of the data between groups.
outcome_assessment: >
  In words, a participant had diabetes if they reported a diagnosis, used insulin or glucose-lowering tablets, or had an
  HbA1c of 6.5% or more. They were free of it if they reported none of these and had an HbA1c below 6.5%; a report of
  borderline diabetes did not count as a diagnosis. The same rule applied to every group and cycle. It does not
  separate the types of diabetes.
outcome_assessors: The outcome was derived by rule from questionnaire answers and a laboratory value, with no adjudication.
outcome_blinding: The rule uses no predictor. Participants knew their own diagnosis when they answered the questionnaire.
predictor_choice: >
  The predictors are those of the manuscript that we follow. None was screened against the outcome here.
predictor_measurement: >
  Demographic details, smoking and activity came from interviews. Body size and blood pressure were measured, and blood
  was drawn, at the examination at which HbA1c was sampled. Blood pressure is the mean of up to three readings.
predictor_assessors: No predictor needed an assessor’s interpretation.
sample_size: >
  The size was fixed by the survey, and we made no calculation in advance. The test set has
  {{ partitions.temporal.events }} events, but its precision rests on {{ partitions.temporal.design.clusters }} sampled clusters.
model_rationale: >
  Penalised logistic regression is the reference. The others stand for the families most often proposed in its place:
  kernel methods, bagged trees, two forms of boosted trees, and neural networks. Each had twelve candidate settings.
threshold_rationale: >
  A screening step should miss few cases, since a false positive costs only a blood test. The target of 80%
  sensitivity comes from the manuscript that we follow, and not from an analysis of costs.
fairness: >
  Race and ethnicity, sex and income are among the predictors. We examined performance by sex, age and body mass index,
  but not by race and ethnicity or by income, and we applied no method to equalise it.
data_differences: >
  The test data come from the same survey, with the same eligibility and definitions, in later years. The weighted
  prevalence was {{ partitions.fit.prevalence:%1 }} in the training set and {{ partitions.temporal.prevalence:%1 }} in the test set.

interpretation: |
  With lipids, the model with the best tuning score, {{ best.lab }}, reached an AUC of
  {{ performance.temporal.lab.best.auc }} in the later period, against {{ performance.temporal.lab.logistic.auc }} for
  logistic regression. The paired difference between symmetric boosting and logistic regression was
  {{ analyses.against_logistic[scenario=lab, model=symmetric]:4 }} with lipids, and
  {{ analyses.against_logistic[scenario=non_lab, model=symmetric]:4 }} without them. Adding the lipids to logistic
  regression itself gave {{ analyses.lipid_gain[model=logistic]:4 }}. Two blood tests thus added at least as much
  as a change of model did, and all of these gains are small.

  One threshold did not serve all ages alike. Its sensitivity was
  {{ analyses.groups[by=age_group, level="under 45", metric=sensitivity] }} under 45 years, and
  {{ analyses.groups[by=age_group, level="65 or more", metric=sensitivity] }} from 65 years. A programme that used it would miss
  most younger adults with diabetes.
limitations: |
  The predictors were measured at the same time as the outcome, and most cases had already been diagnosed. Treatment
  and advice after a diagnosis change cholesterol, weight and blood pressure, so part of what the lipids add may be the
  mark of treatment. Performance among undiagnosed adults may differ.

  A participant needs an HbA1c value to count as free of diabetes, but not to count as a case. Everyone in the cohort
  who gave no blood is therefore a case, and a missing lipid value hints at the outcome. Flexible models can learn this
  from the imputed value, which would overstate their gain.

  The cohort keeps adults who were interviewed but not examined, as the manuscript does. Their weight is zero, so they
  change the counts and the unweighted tests, but hardly the weighted estimates ([](#table-robustness)). The test is
  later in time but from the same survey, and the intervals leave out the variability of model building.
input_handling: >
  Because missing values are tied to the outcome in these data, a prediction made with a missing lipid value should not
  be trusted. Use a model without lipids instead.
user_expertise: >
  A user must measure height, weight, waist and blood pressure to a standard protocol, and enter every value in the
  units of [](#table-variable-definitions).
future_research: >
  The comparison should be repeated among adults with no diagnosis, in data from outside NHANES, and against a logistic
  regression with splines and interactions.

data_availability: The NHANES files are public. The study file gives the address of each.
code_availability: The study file is distributed with prespec, in `experiments/diabetes_temporal`.
model_availability: Running the study writes the models to its output folder. They are not approved for clinical use.
