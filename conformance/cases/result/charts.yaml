id: result/chart-details
title: A chart has the labels, units, scales, ticks and figures of its plot
clauses: [RESULT-CHART-DETAIL]
tidy: true
catches: [chart-scales-linear]
needs: [scientific]
steps:
  - run: |
      import datetime, matplotlib.pyplot as plt
      def show(x="Kind", y="Count"):
          plt.title("Title"); plt.xlabel(x); plt.ylabel(y); plt.show()

  - run: plt.bar(["a", "b"], [3, 5]); show()
    expect:
      - results:
          - chart: &labelled
              {title: Title, x_label: Kind, y_label: Count, x_unit: {absent: true}, y_unit: {absent: true}}
      - {results: [{chart: {type: bar}, extra: {one_of: [{absent: true}, {length: 0}]}}]}

  - run: |
      plt.boxplot([[1, 2, 3, 4, 5], [-20, 10, 11, 12, 13, 14]], patch_artist=True)
      plt.xticks([1, 2], ["even", "skewed"]); show()
    expect:
      - {results: [{chart: *labelled}]}
      - results:
          - chart:
              type: box_and_whisker
              elements:
                - members: {label: even, min: 1, first_quartile: 2, median: 3, third_quartile: 4, max: 5, outliers: []}
                - members:
                    {label: skewed, min: 10, first_quartile: 10.25, median: 11.5, third_quartile: 12.75, max: 14,
                     outliers: [-20]}

  - run: |
      days = [datetime.datetime(2020, 1, 1) + datetime.timedelta(days=n) for n in range(100)]
      plt.plot(days, range(100), label="up"); plt.plot(days, range(100, 0, -1), label="down")
      show("Time (d)", "Pitch (Hz)")
    expect:
      results:
        - chart:
            type: line
            x_unit: d
            y_label: Pitch (Hz)
            y_unit: Hz
            x_scale: datetime
            y_scale: linear
            x_ticks: {length: &some {min: 2}, every: {regex: '^20\d\d-\d\d-\d\d'}}
            y_ticks: &numbers {length: *some, every: {min: -1000}}
            x_tick_labels: &texts {length: *some, every: {regex: .}}
            y_tick_labels: *texts
            elements:
              - {label: up, points: {length: 100, first: [{starts_with: "2020-01-01T00:00:00"}, 0]}}
              - {label: down, points: {length: 100, last: [{starts_with: "2020-04-09T00:00:00"}, 1]}}

  - run: |
      plt.plot([1, 2, 3], [1, 10, 100], label="growth"); plt.yscale("log"); plt.grid(True); plt.legend()
      show(y="Size (log scale)")
    expect:
      - results:
          - chart:
              type: line
              x_scale: linear
              y_scale: log
              x_unit: {absent: true}
              y_unit: log scale
              x_ticks: *numbers
              y_ticks: *numbers
              elements: [{label: growth, points: [[1, 1], [2, 10], [3, 100]]}]
      - {results: {not_contains: {chart: {y_scale: linear}}}, harm: wrong}

  - run: plt.plot([1, 2, 3], ["low", "middle", "high"]); show()
    expect: {results: [{chart: {type: line, x_scale: linear, y_scale: categorical}}]}

  - run: plt.pie([90, 10], labels=["most", "rest"], autopct="%.0f%%", startangle=90); show()
    expect:
      results:
        - chart:
            type: pie
            title: Title
            elements: [{label: most, angle: 324, radius: 1}, {label: rest, angle: 36, radius: 1}]

  - run: |
      plt.scatter([1, 2], [3, 4], label="pair"); plt.scatter([5], [6], label="single")
      plt.xlabel("A"); plt.ylabel("B"); plt.show()
    expect:
      results:
        - chart:
            type: scatter
            title: {absent: true}
            x_label: A
            y_label: B
            x_scale: linear
            y_scale: linear
            x_ticks: *numbers
            x_tick_labels: *texts
            elements: [{label: pair, points: [[1, 3], [2, 4]]}, {label: single, points: [[5, 6]]}]

  - run: |
      figure, (left, right) = plt.subplots(1, 2)
      figure.suptitle("Both"); left.plot([1, 2], [3, 4]); left.set_title("Left"); right.scatter([5], [6])
      show()
    expect:
      results:
        - chart:
            type: superchart
            title: Both
            elements:
              - type: line
                title: Left
                x_label: {absent: true}
                y_label: {absent: true}
                elements: [{points: [[1, 3], [2, 4]]}]
              - {type: scatter, title: Title, x_label: Kind, y_label: Count, elements: [{points: [[5, 6]]}]}

  - run: plt.gca().add_artist(plt.Circle((0, 0), 1, fill=False)); show()
    expect: {results: [{chart: {type: unknown, title: Title, elements: []}}]}
