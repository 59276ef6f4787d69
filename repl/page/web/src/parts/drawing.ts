// Turns the engine's chart into a configuration for Chart.js.
import * as js from "chart.js";
import { color } from "chart.js/helpers";
import { MatrixController, MatrixElement } from "chartjs-chart-matrix";
import type { Chart, Series } from "../engine/protocol";

js.Chart.register(js.BarController, js.BarElement, js.LineController, js.LineElement, js.PointElement);
js.Chart.register(MatrixController, MatrixElement, js.CategoryScale, js.LinearScale);
js.Chart.register(js.Legend, js.Tooltip, js.Title);

const figureFont = '"Source Code Pro", monospace';
export const wordFont = "Alegreya, Georgia, serif";

export function palette() {
  const style = getComputedStyle(document.documentElement);
  const of = (name: string) => style.getPropertyValue(`--${name}`);
  const series = [1, 2, 3, 4, 5, 6].map((n) => of(`series-${n}`));
  return { ink: of("ink"), faint: of("faint"), line: of("line-soft"), page: of("page"), series };
}

type Palette = ReturnType<typeof palette>;
const faded = (colour: string, alpha: number) => color(colour).alpha(alpha).rgbString();

/** What each dataset carries for its tooltips and labels. */
interface Worded {
  texts: string[];
  isBefore?: boolean;
  /** Of a label within each bar or cell. Without it, labels go past the end. */
  inks?: string[];
}

const worded = (dataset: object) => dataset as Worded;

function datasets(chart: Chart, colours: Palette) {
  const isCompared = chart.before.length > 0;
  const dataset = (isBefore: boolean) => (series: Series, i: number) => {
    const colour = colours.series[i % colours.series.length] ?? colours.ink;
    const isAlone = chart.series.length === 1;
    const side = isBefore ? "before" : "after";
    const shared = {
      label: isCompared && (isAlone || isBefore) ? `${series.name} ${side}`.trim() : series.name,
      data: series.values,
      texts: series.texts,
      isBefore,
      backgroundColor: isBefore ? faded(colour, 0.35) : colour,
    };
    if (chart.shape === "lines") {
      const pointRadius = isBefore || chart.labels.length > 30 ? 0 : 3.5;
      const borderColor = isBefore ? faded(colour, 0.6) : colour;
      return { ...shared, borderColor, borderWidth: 2.5, borderDash: isBefore ? [5, 4] : [], pointRadius, clip: 8 };
    }
    const bars = { ...shared, maxBarThickness: chart.shape === "bars" ? 34 : 72, categoryPercentage: 0.88 };
    if (chart.shape !== "shares") return { ...bars, borderRadius: 2, barPercentage: 0.96 };
    const inks = series.texts.map(() => (isBefore ? colours.ink : colours.page));
    return { ...bars, stack: side, inks, barPercentage: 0.98, borderColor: colours.page, borderWidth: { top: 1 } };
  };
  return [...chart.before.map(dataset(true)), ...chart.series.map(dataset(false))];
}

function heat(chart: Chart, colours: Palette) {
  const values = chart.series.flatMap((series) => series.values);
  const known = values.filter((value) => value !== null);
  const low = Math.min(...known);
  const shares = values.map((value) => ((value ?? low) - low) / (Math.max(...known) - low || 1));
  const span = (side: "width" | "height", count: number) => (context: { chart: { chartArea?: js.ChartArea } }) =>
    (context.chart.chartArea?.[side] ?? 0) / count - 1;
  return {
    data: chart.series.flatMap((series) => chart.labels.map((x) => ({ x, y: series.name }))),
    texts: chart.series.flatMap((series) => series.texts),
    inks: shares.map((share) => (share > 0.7 ? colours.page : colours.ink)), // where the two are as easy to read
    backgroundColor: shares.map((share) => faded(colours.series[0] ?? colours.ink, 0.05 + 0.95 * share)),
    width: span("width", chart.labels.length),
    height: span("height", chart.series.length),
  };
}

/** Writes each bar's or cell's figure on it, where there is room. */
const figures: js.Plugin = {
  id: "figures",
  afterDatasetsDraw(drawn) {
    const { ctx } = drawn;
    const isSideways = drawn.options.indexAxis === "y";
    ctx.save();
    ctx.font = `12px ${figureFont}`;
    ctx.textBaseline = "middle";
    for (const meta of drawn.getSortedVisibleDatasetMetas().filter(({ type }) => type !== "line")) {
      const { texts, inks } = worded(drawn.data.datasets[meta.index] ?? {});
      const widest = Math.max(...texts.map((text) => ctx.measureText(text).width));
      meta.data.forEach((element, i) => {
        const text = texts[i] ?? "";
        const bar = element as js.BarElement & { width: number; height: number };
        if (inks ? bar.height < 14 || bar.width < ctx.measureText(text).width + 2 : !isSideways && bar.width < widest)
          return;
        if (isSideways && bar.height < 11) return;
        const { x, y } = inks ? bar.getCenterPoint() : bar;
        ctx.fillStyle = inks?.[i] ?? (drawn.options.color as string);
        ctx.textAlign = isSideways && !inks ? "left" : "center";
        ctx.fillText(text, (x ?? 0) + (isSideways && !inks ? 6 : 0), (y ?? 0) - (isSideways || inks ? 0 : 9));
      });
    }
    ctx.restore();
  },
};

/** Names read best down the side. */
export const isSideways = ({ shape, labels }: Chart) =>
  shape === "bars" || (shape === "shares" && labels.some((label) => !/^-?\d/.test(label)));

function scales(chart: Chart, colours: Palette) {
  const axis = (name: string) => ({
    title: {
      display: name !== "" && (chart.shape === "heat" || innerWidth > 800),
      text: name,
      color: colours.faint,
      font: { family: wordFont, size: 15, style: "italic" },
    },
    ticks: { color: colours.faint, font: { family: figureFont, size: 12 }, maxRotation: 0, autoSkipPadding: 8 },
    grid: { display: false },
    border: { color: colours.faint },
    stacked: chart.shape === "shares",
  });
  const labels = { ...axis(chart.across), type: "category", labels: chart.labels, offset: chart.shape !== "lines" };
  if (chart.shape === "heat") {
    return {
      x: labels,
      y: { ...labels, ...axis(chart.down), reverse: false, labels: chart.series.map(({ name }) => name) },
    };
  }
  const values = [...chart.series, ...chart.before].flatMap((series) => series.values);
  const isChance = chart.unit === "%" && values.every((value) => (value ?? 0) <= 100.001);
  const amounts = {
    ...axis(""),
    beginAtZero: true,
    max: isChance && (chart.shape === "shares" || values.some((value) => (value ?? 0) > 80)) ? 100 : undefined,
    grid: { color: colours.line },
    border: { display: false },
    ticks: { ...axis("").ticks, maxTicksLimit: 6, callback: (n: number) => `${+n.toPrecision(10)}${chart.unit}` },
  };
  if (!isSideways(chart)) return { x: labels, y: amounts };
  const names = { color: colours.ink, font: { family: wordFont, size: 16 }, autoSkip: false };
  return { x: amounts, y: { ...labels, ...axis(""), ticks: names } };
}

export function configuration(chart: Chart): js.ChartConfiguration {
  const colours = palette();
  const isHeat = chart.shape === "heat";
  const hasFiguresPast = !isHeat && chart.shape !== "shares";
  const longest = Math.max(...chart.series.flatMap((series) => series.texts.map((text) => text.length)));
  const place = ({ raw, label }: js.TooltipItem<js.ChartType>) => {
    const cell = raw as { x: string; y: string };
    return isHeat ? `${chart.across} ${cell.x}, ${chart.down} ${cell.y}` : `${chart.across} ${label}`.trim();
  };
  const figure = ({ dataset, dataIndex }: js.TooltipItem<js.ChartType>) =>
    ` ${worded(dataset).texts[dataIndex] ?? ""}  ${dataset.label ?? ""}`;
  const options = {
    color: colours.ink,
    maintainAspectRatio: false,
    animation: matchMedia("(prefers-reduced-motion: reduce)").matches ? false : { duration: 220 },
    indexAxis: isSideways(chart) ? "y" : "x",
    interaction: isHeat ? {} : { mode: "index", intersect: false, axis: isSideways(chart) ? "y" : "x" },
    layout: {
      padding: { top: hasFiguresPast ? 18 : 4, right: hasFiguresPast && isSideways(chart) ? 10 + 7.5 * longest : 6 },
    },
    scales: scales(chart, colours),
    plugins: {
      legend: {
        display: !isHeat && chart.series.length + chart.before.length > 1,
        position: "bottom",
        labels: {
          boxWidth: 11,
          boxHeight: 11,
          padding: innerWidth > 800 ? 10 : 6,
          font: { family: wordFont, size: innerWidth > 800 ? 15 : 13 },
          filter: (item: js.LegendItem) => chart.series.length === 1 || (item.datasetIndex ?? 0) >= chart.before.length,
        },
      },
      tooltip: {
        backgroundColor: colours.ink,
        titleColor: colours.page,
        bodyColor: colours.page,
        titleFont: { family: figureFont },
        bodyFont: { family: figureFont },
        padding: 10,
        cornerRadius: 3,
        callbacks: { title: (items: js.TooltipItem<js.ChartType>[]) => items.slice(0, 1).map(place), label: figure },
      },
    },
  };
  // Chart.js types each sort of chart apart, and this is any of three.
  return {
    type: isHeat ? "matrix" : chart.shape === "lines" ? "line" : "bar",
    data: { labels: chart.labels, datasets: isHeat ? [heat(chart, colours)] : datasets(chart, colours) },
    options,
    plugins: [figures],
  } as unknown as js.ChartConfiguration;
}
