# Tables 3 and 4 in Xu, Zhao, Min and Zhu (2013): what `acomtr sweep` runs when given no config.
# One value of alpha, so there is no competition.
datasets: [zoo, voting, tic-tac-toe, mushroom]
costs: [uniform, normal, pareto]
trials: 100
seed: 0
algorithms:
  - {name: aco-centralized, alpha: 2}
  - {name: aco-distributed, alpha: 2}
