id: result/line-chart
title: A line plot gives a PNG and a chart with its points, labels and units
clauses: [RESULT-CHART]
catches: [chart-dropped, png-dropped]
needs: [scientific]
steps:
  - run: |
      import matplotlib.pyplot as plt
      plt.plot([1, 2, 3], [4, 5, 6], label="speed")
      plt.title("Run"); plt.xlabel("t (s)")
      plt.show()
    expect:
      - results:
          - is_main: false
            png: {starts_with: iVBORw0KGgo}
            chart:
              type: line
              title: Run
              x_label: t (s)
              x_unit: s
              elements: [{label: speed, points: [[1, 4], [2, 5], [3, 6]]}]
      - {results: {contains: {png: {starts_with: iVBORw0KGgo}}}, harm: lost}
---
id: result/chart-types
title: Each kind of plot gives a chart of its type
clauses: [RESULT-CHART]
tidy: true
catches: [chart-dropped]
needs: [scientific]
each:
  - name: scatter
    code: import matplotlib.pyplot as plt; plt.scatter([1, 2], [3, 4]); plt.show()
    chart: {type: scatter, elements: [{points: [[1, 3], [2, 4]]}]}
  - name: bar
    code: import matplotlib.pyplot as plt; plt.bar(["a", "b"], [3, 5], label="sold"); plt.show()
    chart: {type: bar, elements: [{label: a, group: sold, value: 3}, {label: b, group: sold, value: 5}]}
  - name: pie
    code: import matplotlib.pyplot as plt; plt.pie([1, 3], labels=["a", "b"]); plt.show()
    chart: {type: pie, elements: [{label: a, angle: 90}, {label: b, angle: 270}]}
  - name: subplots
    code: |
      import matplotlib.pyplot as plt
      _, (left, right) = plt.subplots(1, 2)
      left.plot([1, 2]); right.scatter([1], [2])
      plt.show()
    chart: {type: superchart, elements: [{type: line}, {type: scatter}]}
steps:
  - run: {row: code}
    expect: {results: [{png: {starts_with: iVBORw0KGgo}, chart: {row: chart}}]}
---
id: result/chart-is-true-or-absent
title: A plot that is hard to read back keeps its PNG, and gets no false chart
clauses: [RESULT-CHART-TRUE]
tidy: true
needs: [scientific]
each:
  - name: equal bars
    code: import matplotlib.pyplot as plt; plt.bar(["a", "b"], [1, 1]); plt.show()
    chart: {type: bar, elements: [{label: a, value: 1}, {label: b, value: 1}]}
  - name: box plot
    code: import matplotlib.pyplot as plt; plt.boxplot([1, 2, 3, 4, 5]); plt.show()
    chart: {type: box_and_whisker, elements: [{median: 3}]}
  - name: gap in a line
    code: import matplotlib.pyplot as plt; plt.plot([1, float("nan"), 3]); plt.show()
    chart: {type: line}
  - name: image
    code: import matplotlib.pyplot as plt; plt.imshow([[0, 1], [1, 0]]); plt.show()
    chart: {type: unknown}
steps:
  - run: {row: code}
    expect:
      - {results: [{png: {starts_with: iVBORw0KGgo}}], harm: lost}
      - {results: {every: {chart: {one_of: [{absent: true}, {type: unknown}, {row: chart}]}}}, harm: wrong}
---
id: result/figure-without-a-chart
title: A figure that the chart extractor cannot read still gives its PNG
clauses: [RESULT-CHART]
contracts: [rayito-0.1, rayito-0.2, rayito-0.3]
needs: [scientific]
steps:
  - run: |
      import matplotlib.pyplot as plt
      plt.figure().add_subplot(projection="3d").scatter([1], [2], [3])
      plt.show()
    expect: {results: [{png: {starts_with: iVBORw0KGgo}}], harm: lost}
---
id: result/dataframe
title: A DataFrame arrives as text, HTML and columns of values
clauses: [RESULT-DATA]
catches: [data-dropped]
needs: [scientific]
steps:
  - run: 'import pandas as pd; pd.DataFrame({"n": [1, 2], "word": ["a", "b"]})'
    expect: {results: [{is_main: true, html: {contains: <table}, data: {n: [1, 2], word: [a, b]}}]}
---
id: result/awkward-frames
title: Dates, gaps, durations and odd column names do not fail the cell
clauses: [RESULT-DATA-ANY]
tidy: true
needs: [scientific]
each:
  - name: gap
    code: 'import pandas as pd; pd.DataFrame({"x": [1.5, None]})'
    data: {x: [1.5, {absent: true}]}
  - name: date
    code: 'import pandas as pd; pd.DataFrame({"day": pd.to_datetime(["2020-01-02"])})'
    data: {day: [{starts_with: 2020-01-02}]}
  - name: duration
    code: 'import pandas as pd; pd.DataFrame({"took": [pd.Timedelta(seconds=1)]})'
    data: {one_of: [{absent: true}, {took: {length: 1}}]}
  - name: infinity
    code: 'import pandas as pd; pd.DataFrame({"x": [float("inf")]})'
    data: {one_of: [{absent: true}, {x: {length: 1}}]}
  - name: tuples as column names
    code: 'import pandas as pd; pd.DataFrame({("a", "b"): [1]})'
  - name: series
    code: import pandas as pd; pd.Series([1, 2], name="n")
    data: {n: [1, 2]}
steps:
  - run: {row: code}
    expect: {results: [{is_main: true, text: {absent: false}, data: {row: data}}], stderr: ""}
---
id: result/pil-image
title: A PIL image arrives as a PNG
clauses: [RESULT-IMAGE]
catches: [png-dropped]
needs: [scientific]
steps:
  - run: from PIL import Image; Image.new("RGB", (2, 2), "teal")
    expect: {results: [{is_main: true, png: {starts_with: iVBORw0KGgo}}], harm: lost}
---
id: result/dates
title: Dates and times arrive as they are, with no zone added or dropped
clauses: [RESULT-DATES, RESULT-DATES-ANY]
tidy: true
catches: [dates-as-utc]
needs: [scientific]
steps:
  - run: import datetime, pandas as pd
  - run: 'pd.DataFrame({"at": [pd.Timestamp("2020-01-02")]})'
    expect:
      - {results: [{data: {at: ["2020-01-02T00:00:00"]}}]}
      - {results: &no-zone {not_contains: {data: {at: {contains: &zoned {regex: 'T.*[Z+-]'}}}}}, harm: wrong}
  - run: 'pd.DataFrame({"at": [pd.Timestamp("2020-01-02 03:04:05.678901")]})'
    expect:
      - {results: [{data: {at: ["2020-01-02T03:04:05.678901"]}}]}
      - {results: *no-zone, harm: wrong}
  - run: 'pd.DataFrame({"at": [pd.Timestamp("2020-01-02 03:04:05+02:00")]})'
    expect: {results: [{data: {at: ["2020-01-02T03:04:05+02:00"]}}]}
  - run: 'pd.DataFrame({"at": [datetime.date(2020, 1, 2)]})'
    expect: {clause: RESULT-DATES-ANY, outcome: ok, results: [{data: {at: ["2020-01-02"]}}]}
  - run: 'pd.DataFrame({"at": [datetime.datetime(2020, 1, 2, 3, 4, 5), "never"]})'
    expect:
      - {clause: RESULT-DATES-ANY, outcome: ok, results: [{data: {at: ["2020-01-02T03:04:05", never]}}]}
      - {clause: RESULT-DATES-ANY, outcome: ok, results: *no-zone, harm: wrong}
  - run: "[datetime.datetime(2020, 1, 2, 3, 4, 5)]"
    contracts: e2b
    expect:
      - {clause: RESULT-DATES-ANY, outcome: ok, results: [{json: ["2020-01-02T03:04:05"]}]}
      - {clause: RESULT-DATES-ANY, outcome: ok, results: {not_contains: {json: {contains: *zoned}}}, harm: wrong}
---
id: result/shown-once
title: An image or a figure that a cell shows or saves arrives once
clauses: [RESULT-IMAGE-SHOWN, RESULT-IMAGE-SAVED]
catches: [display-twice, saved-image-hidden]
needs: [scientific]
steps:
  - run: from PIL import Image; image = Image.new("RGB", (2, 2), "teal")
  - run: image.show()
    expect:
      - {results: [&picture {is_main: false, png: {starts_with: iVBORw0KGgo}}]}
      - {results: {contains: {png: {absent: false}}}, harm: lost}
  - run: image.convert("RGBA").show(); image.convert("L").show()
    expect: {results: [*picture, *picture]}
  - run: |
      import matplotlib.pyplot as plt, numpy as np
      x = np.arange(3)
      plt.plot(x)
      plt.show()
      x
    expect:
      - results:
          - {is_main: false, png: {starts_with: iVBORw0KGgo}, text: {contains: Figure}}
          - {is_main: true, text: "array([0, 1, 2])"}
      - {results: {contains: {png: {absent: false}}}, harm: lost}
  - run: |
      import os, tempfile
      with tempfile.TemporaryDirectory() as folder:
          image.save(folder + "/teal.png")
          print(os.listdir(folder))
    contracts: e2b
    expect: {clause: RESULT-IMAGE-SAVED, outcome: ok, results: [*picture], stdout: "['teal.png']\n"}
