# An example of a journal's policy, for `prespec check --policy` and `prespec verify --policy`.
# Every key but `version` is optional. `prespec explain` lists the findings.

version: 1
name: Example policy for prediction models

# A finding's level here replaces its own: error, warning or note.
levels:
  few_test_events: error
  threshold_on_fit: error
  unadjusted_multiplicity: note

# No reason is good enough for these.
forbid_waivers: [outcome_leakage, partition_overlap]

require:
  analyses: [decision_curve, subgroups]
  metrics: [auc, slope, oe_ratio]
  # TRIPOD+AI items: ethics, funding, competing interests, registration and the availability of the data.
  checklist: ["17", "18a", "18b", "18d", "18e"]
  frozen_plan: false
