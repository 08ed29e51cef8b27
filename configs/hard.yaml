# Every algorithm, on tables with far more reducts than the papers' have.
datasets: [soybean-large, dermatology, audiology, lung-cancer, promoters]
costs: [uniform, normal]
trials: 30
seed: 0
algorithms:
  - quickreduct
  - info-gain
  - ga-1
  - ga-2
  - jsaco
  - rsfsaco
  - aco-centralized
  - aco-distributed
  - aco-plus
  - exact
