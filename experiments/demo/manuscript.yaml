# The author's prose, in Markdown. It cites results by path, so it cannot go stale.
# Whatever is left out here shows as a gap in the report.

abstract_background: This report shows what prespec writes. Its data are **simulated**, and say nothing about real people.
abstract_objectives: To develop two models for diabetes in a simulated survey, and to test them on its last wave.
abstract_data: A simulated stratified cluster sample in three waves.
abstract_setting: There is no real setting.
abstract_conclusion: >
  Boosting did no better than logistic regression, as one would expect of data drawn from a nearly logistic model.

background: >
  This study exists to show a whole report. Its data are **simulated** by a seeded generator, and say nothing about
  real people.
objectives: >
  To develop a logistic regression and a boosted model for diabetes, with and without HDL cholesterol, and to test
  them on a later wave.
data_sources: >
  All {{ flow.source }} rows are simulated. The generator draws diabetes from a logistic model of age, waist
  circumference, family history, smoking and HDL cholesterol, and leaves out values completely at random.
interpretation: >
  With HDL cholesterol, logistic regression reached an AUC of {{ performance.later.lipids.logistic.auc }} in the third
  wave. The generator is itself nearly a logistic model, so boosting has little more to find.
