# The author's prose, in Markdown. It cites results by path, so it cannot go stale.
# This is a worked example with no authors, so authorship, ethics, funding and the like are left as gaps.

keywords: [diabetes, screening, class imbalance, ensemble learning, replication, NHANES]

abstract_background: >
  An easy ensemble averages many fits, each to all cases and as many sampled non-cases. It has been reported to improve
  screening for diabetes from measurements that need no blood.
abstract_objectives: To repeat that study, and to test each of three learners against its own easy ensemble.
abstract_data: >
  We used three cycles of the National Health and Nutrition Examination Survey (NHANES): 2011–2014 for development and
  an internal test, and 2015–2016 for a later test.
abstract_setting: NHANES samples the civilian population of the United States who do not live in institutions.
abstract_conclusion: >
  Ensembles helped the support vector machine most, and linear discriminant analysis hardly at all. No ensemble was
  clearly better than a single linear discriminant. The published cohort could not be rebuilt from its description.

background: |
  A screening rule that needs no blood could be used where laboratory tests are costly or far away. People with
  diabetes are a minority of those screened, and some learners fit such unbalanced data poorly. Yang and colleagues [1]
  reported that an easy ensemble improved three learners on twelve non-invasive predictors in NHANES.

  This study repeats theirs from the public data. Their cohort cannot be rebuilt as they describe it: they define cases
  by fasting plasma glucose, but report more participants than had it measured. We took the closest reading that we
  found, and report the literal one as a variant.
intended_use: >
  The models are a replication, and are not meant for clinical use. A rule of this kind would be applied to adults by
  staff in community screening, to choose who is offered a blood test.
inequalities: >
  In the United States, diabetes is more common with age and with low income, and among Black and Hispanic adults than
  among White adults. The models use neither income nor race and ethnicity.
objectives: >
  We asked whether an easy ensemble discriminates better than a single fit of linear discriminant analysis, a random
  forest or a support vector machine, and how many members it needs.

data_sources: >
  NHANES is a repeated cross-sectional survey by the US National Center for Health Statistics. Like the original study,
  we ignored its weights and clusters, so the results describe the sample and not the US population.
dates: >
  The three two-year cycles ran from 2011 to 2016. Each participant was surveyed once, and there was no follow-up.
setting: >
  Participants were interviewed at home and examined in mobile centres, in counties sampled across the United States.
treatments: >
  Treatment was not taken into account. A participant with a diagnosis counted as a case, whatever their glucose.
data_quality: >
  We used the public files as released. Refusals and answers of “don’t know” to the questions behind the predictors were
  set to missing. We did not compare the quality of the data between groups.
outcome_assessment: >
  In words, a participant had diabetes if they reported a diagnosis or had a serum glucose of 7.0 mmol/L or more. They
  were free of it if they reported no diagnosis and had a glucose below 6.1 mmol/L. Serum glucose came from the standard
  biochemistry profile, for which not everyone had fasted. The rule was the same in every group. It does not separate
  the types of diabetes, although we keep the original study’s name for the outcome.
outcome_assessors: The outcome was derived by rule from a questionnaire answer and a laboratory value, with no adjudication.
outcome_blinding: The rule uses no predictor. Participants knew their own diagnosis when they answered the questionnaire.
predictor_choice: >
  The original study chose these twelve from 756 variables, by univariable tests, a limit on missing values and forward
  selection in the 2011–2014 data. We took them as given.
predictor_measurement: >
  Age, sex, smoking, drinking, family history, self-rated health and weight control came from interviews. Body size,
  pulse and blood pressure were measured at the examination at which blood was drawn. A reading was raised at a systolic
  pressure of 130 mm Hg or a diastolic pressure of 80 mm Hg.
predictor_assessors: No predictor needed an assessor’s interpretation. Participants rated their own health.
sample_size: >
  The size was fixed by the survey, and we made no calculation in advance. The later test set has
  {{ partitions.validation.events }} events, and the internal one {{ partitions.internal.events }}.
model_rationale: The learners, and the number of members of each ensemble, are those of the original study.
imbalance_rationale: >
  Rebalancing is the subject of the study. As in the original, the ensembles were not recalibrated, so their outputs
  overstate risk and serve only to rank participants and to apply a threshold.
threshold_rationale: >
  We used the Youden index, as the original study did. It gives sensitivity and specificity equal weight, and rests on
  no analysis of costs.
fairness: We took no step to assess or improve fairness.
data_differences: >
  Both test sets share the eligibility and definitions of the training set. The prevalence was
  {{ partitions.fit.prevalence:%1 }} in the training set and {{ partitions.validation.prevalence:%1 }} in 2015–2016. The
  internal test set took part in the original choice of predictors, so only the later one is independent of it.

interpretation: |
  In 2015–2016, the ensemble changed the AUC by {{ analyses.ensemble_gain[partition=validation, model=easy_svm]:4 }} for
  the support vector machine, by {{ analyses.ensemble_gain[partition=validation, model=easy_forest]:4 }} for the random
  forest, and by {{ analyses.ensemble_gain[partition=validation, model=easy_lda]:4 }} for linear discriminant analysis.
  The direction agrees with the original study. However, a single linear discriminant reached
  {{ performance.validation.published.lda.auc }}, and the support vector ensemble
  {{ performance.validation.published.easy_svm.auc }}. Ensembles thus repaired learners that suffer from unbalanced
  classes, and did little more. Members beyond the first few added little ([](#figure-growth)).

  Rebalancing has a cost. The ratio of observed to expected events was
  {{ performance.validation.published.easy_lda.oe_ratio }} for the discriminant ensemble, and
  {{ performance.validation.published.lda.oe_ratio }} for the single fit. We did not examine fairness.
limitations: |
  Our cohort has {{ cohort.n }} participants and {{ cohort.events }} cases, where the original reports 8,057 and 1,336.
  The literal reading does not give its counts either ([](#table-definition)). Glucose was not always measured fasting,
  which misclassifies some participants.

  Leaving out intermediate glucose values separates cases from non-cases more sharply than screening would find them,
  and so raises the AUC. Most cases had already been diagnosed, which may itself change self-rated health and weight
  control. We analysed complete records only, and the intervals ignore the clustering of the survey.
input_handling: >
  The models were developed and tested on complete records, so their performance with an imputed value is unknown.
  Obtain the missing measurement instead.
user_expertise: >
  A user must be trained to measure the waist, the sagittal abdominal diameter, the upper leg and blood pressure, and must
  not read an ensemble’s output as a probability.
future_research: >
  A fair test of screening would keep intermediate glucose values, leave out people with a diagnosis, recalibrate the
  ensembles, and use data from outside NHANES.

data_availability: The NHANES files are public. The study file gives the address of each.
code_availability: The study file is distributed with prespec, in `experiments/diabetes_screening`.
model_availability: Running the study writes the models to its output folder. They are not approved for clinical use.

references: |
  1. Yang T, Zhang L, Yi L, et al. *JMIR Med Inform* 2020;8(6):e15431.
