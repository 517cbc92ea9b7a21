// Draws the charts that platform/report/html/chart.cpp describes, and works the tabs. Text reaches only the canvas.
'use strict';

const INK = '#1c2733';
const RULE = '#e8ecf1';
const DASH = [6, 4];
const DARKEST_SHADE = 0.4;
const LONGEST_LABEL = 32;
const POINT_STYLES = ['circle', 'rect', 'triangle', 'rectRot', 'crossRot'];

const exact = new Intl.NumberFormat('en', {maximumFractionDigits: 0});
const rounded = new Intl.NumberFormat('en', {maximumSignificantDigits: 4});
const compact = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 6});

const numberText = (value) => (Math.abs(value) >= 1000 ? exact : rounded).format(value);
const withUnit = (text, unit) => (/^[%×]|^$/.test(unit) ? text + unit : `${text} ${unit}`);
const shortened = (text) => (text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text);
const faded = (colour, alpha) => Chart.helpers.color(colour).alpha(alpha).rgbString();

function valueScale(axis) {
  const isShown = (value) => !axis.logarithmic || Number.isInteger(Math.log10(value));
  return {
    type: axis.logarithmic ? 'logarithmic' : 'linear',
    title: {display: true, text: axis.unit ? `${axis.quantity} (${axis.unit})` : axis.quantity},
    suggestedMin: axis.min,
    suggestedMax: axis.max,
    grid: {color: RULE},
    ticks: {maxRotation: 0, maxTicksLimit: 9, callback: (value) => compact.format(value).replace('B', 'G')},
    afterBuildTicks: (scale) => { scale.ticks = scale.ticks.filter((tick) => isShown(tick.value)); },
  };
}

// Bars by category.

const barLabels = {
  id: 'barLabels',
  afterDatasetsDraw(chart, _, {spec}) {
    const {ctx} = chart;
    const shown = chart.getSortedVisibleDatasetMetas();
    const write = (value, y) => ctx.fillText(numberText(value), chart.scales.x.getPixelForValue(value) + 5, y);
    ctx.save();
    Object.assign(ctx, {fillStyle: INK, font: Chart.helpers.toFont({}).string, textBaseline: 'middle'});
    spec.categories.forEach((_, row) => {
      const bars = shown.map((meta) => ({value: spec.series[meta.index].values[row], y: meta.data[row]?.y}))
          .filter((bar) => bar.value != null);
      if (!spec.stacked) bars.forEach((bar) => write(bar.value, bar.y));
      else if (bars.length) write(bars.reduce((sum, bar) => sum + bar.value, 0), bars[0].y);
    });
    ctx.restore();
  },
};

function categoryChart(spec, plot) {
  const barsPerRow = spec.stacked ? 1 : spec.series.length;
  plot.style.height = `${90 + spec.categories.length * (12 + 16 * barsPerRow)}px`;
  return {
    type: 'bar',
    data: {
      labels: spec.categories,
      datasets: spec.series.map((series) => ({
        label: series.name, data: series.values, backgroundColor: series.colour, maxBarThickness: 22,
        borderColor: '#fff', borderWidth: {right: spec.stacked ? 1 : 0},
      })),
    },
    options: {
      indexAxis: 'y',
      marks: spec.levels,
      layout: {padding: {right: 60}},
      interaction: {mode: 'index', axis: 'y', intersect: false},
      scales: {
        x: {...valueScale(spec.y), stacked: spec.stacked},
        y: {
          stacked: spec.stacked,
          grid: {display: false},
          ticks: {autoSkip: false, color: INK, callback: (row) => shortened(spec.categories[row])},
        },
      },
      plugins: {
        barLabels: {spec},
        tooltip: {
          filter: (item) => item.raw != null,
          callbacks: {label: (item) => `${item.dataset.label}: ${withUnit(numberText(item.raw), spec.y.unit)}`},
        },
      },
    },
    plugins: [backdrop, barLabels],
  };
}

// Values along a numeric axis.

function positionsOf(spec) {
  if (!spec.bins) return spec.positions;
  const count = Math.max(...spec.series.map((series) => series.values.length));
  return Array.from({length: count + 1}, (_, bin) => Math.min(bin * spec.bins.width, spec.bins.end));
}

function datasetsOf(series, index, positions) {
  const points = (values) => values.map((y, at) => ({x: positions[at], y}));
  const steps = (values) => ({data: points([...values, values.at(-1)]), stepped: 'before', pointRadius: 0});
  const named = {label: series.name, source: series, borderColor: series.colour, backgroundColor: series.colour};
  if (series.style === 'line') {
    return [{...named, data: points(series.values), pointRadius: 4, pointStyle: POINT_STYLES[index % POINT_STYLES.length]}];
  }
  if (series.style === 'shade') {
    return [{...named, data: [], borderWidth: 0, backgroundColor: faded(series.colour, DARKEST_SHADE)}];
  }
  if (series.style === 'bars') {
    const data = series.values.map((y, at) => ({x: (positions[at] + (positions[at + 1] ?? positions[at])) / 2, y}));
    return [{...named, type: 'bar', data, barPercentage: 1, categoryPercentage: 1}];
  }
  const line = {...named, ...steps(series.values), borderWidth: 1.4, pointHoverRadius: 3};
  if (!series.low) return [line];
  const band = {borderWidth: 0, backgroundColor: faded(series.colour, 0.25), order: 1};
  const label = index === 0 ? 'Lowest to highest' : undefined;
  return [line, {...band, ...steps(series.high), label, fill: '+1'}, {...band, ...steps(series.low)}];
}

function levelDataset(level, positions) {
  const data = [positions[0], positions.at(-1)].map((x) => ({x, y: level.value}));
  const line = {borderColor: INK, borderWidth: 1.2, borderDash: DASH, pointRadius: 0, backgroundColor: 'transparent'};
  return {...line, label: level.name, data, order: -1};
}

const backdrop = {
  id: 'backdrop',
  beforeDatasetsDraw(chart) {
    const {ctx, chartArea: area, scales: {x}, config: {options: {positions}}} = chart;
    chart.data.datasets.forEach(({source}, index) => {
      if (source?.style !== 'shade' || !chart.isDatasetVisible(index)) return;
      ctx.save();
      ctx.fillStyle = source.colour;
      source.values.forEach((percent, at) => {
        const [left, right] = [at, at + 1].map((edge) => Math.round(x.getPixelForValue(positions[edge])));
        ctx.globalAlpha = DARKEST_SHADE * percent / 100;
        ctx.fillRect(left, area.top, right - left, area.height);
      });
      ctx.restore();
    });
  },
  afterDatasetsDraw(chart) {
    const {ctx, chartArea: area, scales: {x}, config: {options: {marks}}} = chart;
    ctx.save();
    Object.assign(ctx, {strokeStyle: INK, font: Chart.helpers.toFont({size: 11}).string, textBaseline: 'top'});
    ctx.setLineDash([2, 3]);
    marks.forEach((mark, index) => {
      const at = Math.round(x.getPixelForValue(mark.value)) + 0.5;
      ctx.stroke(new Path2D(`M${at} ${area.top}V${area.bottom}`));
      const {width} = ctx.measureText(mark.name);
      const left = at + width + 8 < area.right ? at + 4 : at - width - 4;
      const top = area.top + 2 + 15 * index;
      ctx.fillStyle = '#fffd';
      ctx.fillRect(left - 2, top - 1, width + 4, 13);
      ctx.fillStyle = INK;
      ctx.fillText(mark.name, left, top);
    });
    ctx.restore();
  },
};

// Hovering picks the step or bin under the pointer. Chart.js's own modes pick the nearest edge.
Chart.Interaction.modes.interval = (chart, event) => {
  const x = chart.scales.x.getValueForPixel(Chart.helpers.getRelativePosition(event, chart).x);
  const index = chart.config.options.positions.slice(0, -1).filter((start) => start <= x).length - 1;
  return chart.getSortedVisibleDatasetMetas()
      .filter((meta) => chart.data.datasets[meta.index].source?.values[index] != null && meta.data[index])
      .map((meta) => ({element: meta.data[index], datasetIndex: meta.index, index}));
};

function hoverTexts(spec, positions) {
  const inUnit = (value) => withUnit(numberText(value), spec.y.unit);
  return {
    title([{dataIndex: at, dataset: {source}}]) {
      const [from, last] = [positions[at], positions[at + 1] - 1];
      const isSpan = source.style !== 'line' && last > from;
      const place = isSpan ? `${numberText(from)} to ${numberText(last)}` : numberText(from);
      return `${spec.x.quantity}: ${withUnit(place, spec.x.unit)}`;
    },
    label({dataIndex: at, dataset: {source}}) {
      const range = source.low ? ` (${numberText(source.low[at])} to ${numberText(source.high[at])})` : '';
      return `${source.name}: ${inUnit(source.values[at])}${range}`;
    },
    afterBody: ([{dataIndex: at}]) => [
      ...spec.levels.map((level) => `${level.name}: ${inUnit(level.value)}`),
      ...spec.series.filter((series) => series.style === 'shade' && series.values[at] != null)
          .map((series) => `${series.name}: ${numberText(series.values[at])}% of this time`),
    ],
  };
}

function numericChart(spec) {
  const positions = positionsOf(spec);
  const isIntervals = spec.bins || spec.series.some((series) => series.style === 'steps');
  const x = {...valueScale(spec.x), offset: false, grid: {color: RULE, offset: false}};
  if (isIntervals) {
    Object.assign(x, {min: positions[0], max: Math.max(spec.x.max ?? 0, positions.at(-1))});
    x.ticks.includeBounds = false;
  }
  // Powers of ten would leave a short range with no tick.
  if (spec.x.logarithmic) x.afterBuildTicks = (scale) => { scale.ticks = positions.map((value) => ({value})); };
  const y = valueScale(spec.y);
  if (spec.y.logarithmic) y.min = spec.y.min;
  const datasets = [
    ...spec.series.flatMap((series, index) => datasetsOf(series, index, positions)),
    ...spec.levels.map((level) => levelDataset(level, positions)),
  ];
  return {
    type: 'line',
    data: {datasets},
    options: {
      positions,
      marks: spec.marks,
      interaction: {mode: isIntervals ? 'interval' : 'index', intersect: false},
      scales: {x, y},
      plugins: {tooltip: {callbacks: hoverTexts(spec, positions), filter: (item) => item.dataset.source}},
    },
    plugins: [backdrop],
  };
}

// Shapes in a plane.

function shapeDataset({name, colour, points}) {
  const data = points.map(([x, y]) => ({x, y}));
  const named = {label: name, borderColor: colour};
  if (data.length === 1) return {...named, data, backgroundColor: colour, pointRadius: 3, clip: 4, isDot: true};
  return {
    ...named, data: [...data, ...data.slice(0, 1)], backgroundColor: faded(colour, 0.25), showLine: true, fill: 'shape',
    borderWidth: 2, pointRadius: 0, pointHoverRadius: 0,
  };
}

function planeChart(spec) {
  const scaleOf = (axis) => {
    const scale = valueScale(axis);
    // A narrow range of large counts needs all of their digits.
    const ticks = axis.max - axis.min < axis.max / 1e4 ? {maxRotation: 0, maxTicksLimit: 4} : scale.ticks;
    return {...scale, min: axis.min, max: axis.max, ticks: {...ticks, includeBounds: false}};
  };
  const label = ({dataset, raw}) =>
    `${dataset.label}: ${spec.x.quantity} ${numberText(raw.x)}, ${spec.y.quantity} ${numberText(raw.y)}`;
  return {
    type: 'scatter',
    data: {datasets: spec.shapes.map(shapeDataset)},
    options: {
      scales: {x: scaleOf(spec.x), y: scaleOf(spec.y)},
      plugins: {tooltip: {callbacks: {label}, filter: (item) => item.dataset.isDot}},
    },
  };
}

// The page.

function keyOf(dataset) {
  if (dataset.source?.style === 'line' || dataset.isDot) return {};
  if (!dataset.borderDash && dataset.source?.style !== 'steps') return {pointStyle: 'rect', lineWidth: 0};
  return {pointStyle: 'line', lineWidth: 2, lineDash: dataset.borderDash};
}

function legendOf(datasets) {
  return {
    display: datasets.length > 1,
    align: 'end',
    labels: {
      usePointStyle: true,
      boxHeight: 9,
      pointStyleWidth: 18,
      filter: (item) => item.text,
      sort: (one, other) => one.datasetIndex - other.datasetIndex,
      generateLabels: (chart) => Chart.defaults.plugins.legend.labels.generateLabels(chart)
          .map((item) => ({...item, text: shortened(item.text ?? ''), ...keyOf(datasets[item.datasetIndex])})),
    },
  };
}

function drawVisibleCharts() {
  for (const canvas of document.querySelectorAll('figure canvas')) {
    if (canvas.closest('[hidden]') || Chart.getChart(canvas)) continue;
    const spec = JSON.parse(canvas.closest('figure').querySelector('script').textContent);
    const describe = spec.shapes ? planeChart : spec.categories ? categoryChart : numericChart;
    const config = describe(spec, canvas.parentElement);
    config.options.plugins.legend = legendOf(config.data.datasets);
    new Chart(canvas, config);
  }
}

function selectTab(clicked) {
  const top = clicked.getBoundingClientRect().top;
  for (const group of document.querySelectorAll('.tabs')) {
    const [list, ...panels] = group.children;
    const tabs = [...list.children];
    const chosen = tabs.findIndex((tab) => tab.textContent === clicked.textContent);
    if (chosen < 0) continue;
    tabs.forEach((tab, index) => {
      tab.setAttribute('aria-selected', index === chosen);
      panels[index].hidden = index !== chosen;
    });
  }
  drawVisibleCharts();
  // Panels further up may have changed their height.
  window.scrollBy(0, clicked.getBoundingClientRect().top - top);
}

Object.assign(Chart.defaults, {animation: false, maintainAspectRatio: false, color: '#566372', locale: 'en'});
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
for (const tab of document.querySelectorAll('[role="tab"]')) tab.addEventListener('click', () => selectTab(tab));
drawVisibleCharts();
