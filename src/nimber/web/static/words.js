// Everything that the page says, in English and Simplified Chinese.

import { element, fill } from "./dom.js";
import { get } from "./state.js";

const WORDS = {
  chart: ["Chart", "图表"],
  play: ["Play", "对弈"],
  game: ["Game", "游戏"],
  rule: ["Rule", "规则"],
  ownRule: ["Your own rule", "自定义规则"],
  ruleHelp: [
    "Write position -> move; move. A set such as {1,3,4} or a code such as 0.77 works too.",
    "写法：局面 -> 走法; 走法。也可以输入减法集合 {1,3,4} 或八进制代码 0.77。",
  ],
  normal: ["Normal", "正常规则"],
  misere: ["Misère", "反常规则"],
  normalMeans: ["Who cannot move loses", "无法行动者输"],
  misereMeans: ["Who cannot move wins", "无法行动者赢"],
  outcomes: ["P / N", "P / N"],
  grundy: ["Grundy", "SG 函数"],
  noGrundy: ["Grundy values need normal play and no goal", "SG 函数要求正常规则且没有目标"],
  marking: ["Step by step", "逐轮标记"],
  earlier: ["Previous round", "上一轮"],
  later: ["Next round", "下一轮"],
  size: ["Size", "范围"],
  options: ["Chart options", "图表选项"],
  heaps: ["Heaps", "堆数"],
  arity: ["Coordinates", "坐标个数"],
  perRow: ["Cells in a row", "每行格数"],
  start: ["Openings", "开局"],
  chartKeys: ["The chart. The arrow keys point at a cell.", "图表。用方向键选择格子。"],
  boardKeys: ["The board. The arrow keys point at a cell, and Enter moves there.", "棋盘。用方向键选择格子，回车走子。"],

  point: ["Point at a cell to see its moves. The arrow keys work too.", "指向一个格子，查看它的走法。也可以用方向键。"],
  isP: ["{0} is P: the player to move loses", "{0} 是必败点 P（奇异局势）"],
  isN: ["{0} is N: the player to move wins", "{0} 是必胜点 N"],
  isD: ["{0} is D: best play never ends", "{0} 是平局 D：最优对局永不结束"],
  isUndecided: ["{0} is undecided", "{0} 尚未判定"],
  isUnmarked: ["{0} is not marked yet", "{0} 还没有标记"],
  isNothing: ["{0} is not a position", "{0} 不是合法局面"],
  hasValue: ["{0} has Grundy value {1}", "{0} 的 SG 函数值是 {1}"],
  noMoves: ["The game is over here.", "游戏在此结束。"],
  moveCount: ["Moves: {0}. Winning moves (★, to a P): {1}.", "共 {0} 种走法，其中 {1} 种必胜（★，走到必败点）。"],
  firstMoves: ["Only the first {0} moves are shown.", "只显示前 {0} 种走法。"],
  sumsByXor: ["A sum has the xor of its parts' values.", "多个部分的 SG 值是各部分的异或。"],
  playHere: ["Play here", "从这里对弈"],

  find: ["Find the formula", "寻找公式"],
  python: ["Python code", "Python 代码"],
  cpp: ["C++ code", "C++ 代码"],
  searching: ["Looking for a formula and its proof…", "正在寻找公式并证明…"],
  proved: ["✓ Proved", "✓ 已证明"],
  checked: ["Checked, not proved", "已验证，未证明"],
  unknown: ["Unknown", "未知"],
  copy: ["Copy", "复制"],
  copied: ["Copied", "已复制"],

  stones: ["Stones", "石子"],
  board: ["Board", "棋盘"],
  from: ["Start at", "初始局面"],
  youStart: ["You start", "你先手"],
  engineStarts: ["nimber starts", "电脑先手"],
  yourTurn: ["Your move.", "轮到你了。"],
  engineMoved: ["nimber moved to {0}. Your move.", "电脑走到 {0}，轮到你了。"],
  thinking: ["nimber is thinking…", "电脑思考中…"],
  won: ["You win!", "你赢了！"],
  lost: ["nimber wins.", "电脑获胜。"],
  you: ["You", "你"],
  engine: ["nimber", "电脑"],
  pickStones: ["Click a stone to take it and all after it.", "点击一颗石子，取走它和它后面的所有石子。"],
  pickPins: ["Click the stones to take, or the place to split.", "点击要取走的石子，或要分开的位置。"],
  pickMove: ["Choose one of your moves from the list.", "请从列表中选择走法。"],
  stone: ["Stone {0} of {1}", "第 {0} 颗，共 {1} 颗"],
  confirm: ["Move", "走子"],
  confirmTo: ["Move to {0}", "走到 {0}"],
  hint: ["Hint", "提示"],
  why: ["Why?", "为什么？"],
  undo: ["Undo", "悔棋"],
  again: ["New game", "重新开始"],
  yourMoves: ["Your moves", "可选走法"],
  moveTo: ["Move to", "走到"],
  go: ["Go", "确定"],
  hintN: ["You can win: move to {0}.", "你能赢：走到 {0}。"],
  hintP: ["No move wins against best play. To hold out, try {0}.", "这是必败点，没有必胜走法。想拖延可以走到 {0}。"],
  hintD: ["You cannot force a win, but {0} keeps the draw.", "无法必胜，但走到 {0} 可以保持平局。"],
  hintUnsure: ["The best move was not found in time. {0} is a legal one.", "未能及时算出最优走法。{0} 是合法的一步。"],
  unsure: ["nimber ran out of time, so its last move may not be the best.", "电脑未能及时算完，上一步不一定最优。"],

  column: ["Column {0}: ", "第 {0} 列："],
  lineColumn: ["Line {0}, column {1}: ", "第 {0} 行第 {1} 列："],
  unset: ["Give {0} a value. A formula can do without one.", "请给参数 {0} 赋值（寻找公式时可以留空）。"],
  time: [
    "The time budget ran out. Try smaller numbers, or nimber serve --timeout 60.",
    "超出时间预算。请减小范围，或使用 nimber serve --timeout 60。",
  ],
  memory: [
    "The memory budget ran out. Try smaller numbers, or nimber serve --memory 4G.",
    "超出内存预算。请减小范围，或使用 nimber serve --memory 4G。",
  ],
  busy: ["The server is busy, and cut this short. Try again.", "服务器繁忙，已中止这项计算。请重试。"],
  stopped: ["The server does not answer. Is nimber serve still running?", "服务器没有响应。nimber serve 还在运行吗？"],
};

let usual = navigator.language.toLowerCase().startsWith("zh") ? "zh" : "en";

/** The server's `--lang` goes before the browser's language, and the address before both. */
export function prefer(chosen) {
  usual = chosen ?? usual;
}

export const language = () => (["en", "zh"].includes(get("lang")) ? get("lang") : usual);
export const inLanguage = (pair) => pair[Number(language() === "zh")];

export function say(key, ...values) {
  return inLanguage(WORDS[key]).replace(/\{(\d)\}/g, (_, index) => values[index]);
}

export function translate() {
  document.documentElement.lang = inLanguage(["en", "zh-CN"]);
  for (const [data, property] of [["say", "textContent"], ["label", "ariaLabel"], ["title", "title"]]) {
    for (const node of document.querySelectorAll(`[data-${data}]`)) {
      const text = say(node.dataset[data]);
      if (node[property] !== text) node[property] = text;
    }
  }
}

/** Shows an error from the server in `box`, with a mark at its column. With no error, it empties the box. */
export function showProblem(box, error) {
  if (!error) return fill(box);
  if (!error.column) return fill(box, element("p", {}, error.kind in WORDS ? say(error.kind, error.name) : error.text));
  const letters = [...error.source];
  const at = error.column - 1;
  const before = letters.slice(Math.max(at - 120, 0), at).join("");
  const place = error.line > 1 ? say("lineColumn", error.line, error.column) : say("column", error.column);
  fill(
    box,
    element("pre", {}, before, element("mark", {}, letters[at] ?? " "), letters.slice(at + 1, at + 60).join("")),
    element("p", {}, place, error.text),
  );
}
