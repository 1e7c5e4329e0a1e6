- after: A guarantee fails
  ask: You calibrate in winter and predict in summer, and the coverage collapses. Would more winter rows help?
  right:
    No, they only measure winter's errors better.:
      Summer's scores are not exchangeable with winter's, however many of those there are.
  wrong:
    Yes, since the guarantee tightens as $n$ grows.:
      More rows remove the luck of the calibration set. They do not remove a difference between the seasons.
    No, because the residuals are not normal.:
      The method never assumed that they were. What has failed is exchangeability.
- after: Let the misses steer the threshold
  ask:
    The threshold is 50, the step is $\gamma = 10$, and $\alpha = 0.1$. There is one miss, and then four
    outcomes are covered. What is the threshold now?
  compute: 50 + 10 * np.sum(np.array([1, 0, 0, 0, 0]) - 0.1)
  right:
    55: The miss adds $10 \times 0.9$, and each of the other four takes away $10 \times 0.1$.
  wrong:
    45: That moves the wrong way. A miss must widen the interval.
    59: A covered outcome moves it too, by a small step down.
    20: The two steps are not equal. One miss balances nine covered outcomes.
- after: What the repairs cost
  ask: Steering the threshold gives 90% coverage over a year. What does its guarantee say about tomorrow?
  right:
    Nothing, since it bounds only an average over time.:
      The misses may come in runs. Only their long-run share is controlled.
  wrong:
    Tomorrow is covered with probability 90%.:
      The bound holds for any sequence at all, so it cannot say anything about a single day.
    It applies only if the drift is slow.:
      Fast drift costs width, but the bound needs only bounded scores.
- after: Forecasting several steps ahead
  ask:
    The first threshold is 50, the step is $\gamma = 10$, $\alpha = 0.1$, and the delay is 2. The first
    two scores are both 55. What is the threshold of step 4?
  compute: 50 + 10 * np.sum((np.array([55, 55]) > 50) - 0.1)
  right:
    68: Both intervals were issued with the threshold 50, so both missed, and each miss adds 9.
  wrong:
    58: That judges the second score by the threshold 59, which no interval had yet used.
    59: That is the threshold of step 3. By step 4 the second outcome is known too.
- after: Where weights cannot help
  ask: Which change can reweighting the calibration rows repair?
  right:
    Hot days, which were rare, become common.:
      The mix of features has changed, and there are calibration rows like the new ones to give weight to.
  wrong:
    Days become hotter than any seen before.:
      No weight can make up for rows that are not there. With the true weights the interval is infinite.
    A price cut doubles demand in the same weather.:
      The outcome for given features has changed, and weights on the features cannot see that.
