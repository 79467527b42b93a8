// The page's words, in English and in Traditional Chinese. {0}, {1} and {2} stand for values.

/** @satisfies {Record<string, [string, string]>} */
const WORDS = {
  title: ["Gomoku", "五子棋"],
  board: ["Gomoku board", "五子棋棋盤"],
  black: ["Black", "黑方"],
  white: ["White", "白方"],
  blackFirst: ["Black, moving first", "黑方（先手）"],
  you: ["You", "你"],
  person: ["A person", "真人"],
  remote: ["Opponent", "對方"],
  nth: ["Player {0}", "玩家 {0}"],
  wins: ["{0} · {1} won", "{0} · {1} 勝"],
  freestyle: ["Freestyle", "無禁手"],
  standard: ["Standard", "標準"],
  renju: ["Renju", "連珠"],
  freestyleAbout: ["five or more win", "五子以上即勝"],
  standardAbout: ["exactly five win", "恰好五子才勝"],
  renjuAbout: ["black has fouls", "黑方有禁手"],
  gameNumber: ["game {0}", "第 {0} 局"],

  yourMove: ["Your move", "輪到你了"],
  toMove: ["{0} to move", "輪到{0}"],
  thinking: ["{0} is thinking…", "{0}思考中…"],
  youWin: ["You win", "你贏了"],
  sideWins: ["{0} wins", "{0}獲勝"],
  byResignation: ["{0} by resignation", "{0}（對手認輸）"],
  byTime: ["{0} on time", "{0}（對手超時）"],
  byFoul: ["{0} by a foul", "{0}（對手禁手）"],
  draw: ["A draw", "和局"],
  resigned: ["You have resigned", "你已認輸"],
  resignPending: ["The other player is told as soon as the link is back.", "連線恢復後會立即通知對方。"],
  pass: ["pass", "虛手"],
  opener: ["opens", "擺開局"],
  responder: ["replies", "應對開局"],
  place: ["Place a stone for {0} ({1} left)", "請替{0}擺子（還有 {1} 子）"],
  placing: ["The opening is being placed…", "對方正在擺開局…"],
  choose: ["Choose; White moves next", "請選擇，下一手輪到白方"],
  choosing: ["A colour is being chosen…", "對方正在選擇執色…"],
  blackChoice: ["Take Black", "執黑"],
  whiteChoice: ["Take White", "執白"],
  twoChoice: ["Place two", "再擺兩子"],
  unfinished: ["The game is unfinished", "對局未完成"],
  reviewing: ["Looking back at move {0}", "回顧第 {0} 手"],
  inVariation: ["A variation, at move {0}", "變化圖，第 {0} 手"],
  runOver: ["gridpilot has ended. You can still look through the game and save it.", "gridpilot 已結束，仍可回顧並儲存棋譜。"],
  cut: ["gridpilot does not answer. If it was restarted, open the address that it printed.", "gridpilot 沒有回應。若已重新啟動，請開啟它顯示的網址。"],
  forbiddenPoint: ["That point is forbidden to black.", "該點是黑方的禁手。"],
  failed: ["That did not work: {0}", "操作失敗：{0}"],
  offer: ["Unfinished: {0}", "尚未完成：{0}"],
  localSaved: ["at this screen", "本機對戰"],
  serverSaved: ["hosted at {0}", "在 {0} 建立的對戰"],
  clientSaved: ["joined at {0}", "加入 {0} 的對戰"],
  moveCount: ["{0} moves", "{0} 手"],
  played: ["{0} played {1}", "{0}下在 {1}"],

  waiting: ["Waiting for the other player", "等待對方加入"],
  listening: ["They connect to {0}", "請對方連線至 {0}"],
  dialling: ["Connecting to {0}…", "正在連線至 {0}…"],
  up: ["Connected", "已連線"],
  down: ["Link lost. Waiting up to {0} s…", "連線中斷，再等候 {0} 秒…"],
  leaving: ["Saying goodbye…", "正在道別…"],
  parted: ["The match is over.", "連線對戰已結束。"],
  abandoned: ["The other end broke off the game.", "對方中止了對局。"],
  lost: ["The other end is gone. The match can be resumed.", "對方已離線，這場對戰日後仍可繼續。"],
  suspended: ["You have left, but the other end did not answer. The match can be resumed.", "你已離開，但對方沒有回應。這場對戰日後仍可繼續。"],
  refused: ["Refused: {0}", "連線遭拒：{0}"],
  lacks: ["A player was turned away: their program lacks {0}.", "已拒絕一位玩家：其程式不支援 {0}。"],
  drawOffered: ["They offer a draw.", "對方提議和棋。"],
  takebackOffered: ["They ask to take back their move.", "對方請求悔棋。"],
  offerMade: ["Your offer awaits an answer.", "等待對方回覆。"],
  offerDeclined: ["Your offer was declined.", "對方拒絕了你的提議。"],

  takeback: ["Take back", "悔棋"],
  offerDraw: ["Draw", "提和"],
  accept: ["Accept", "接受"],
  decline: ["Decline", "拒絕"],
  review: ["Review", "覆盤"],
  backToGame: ["Back to the game", "回到對局"],
  undo: ["Undo", "悔棋"],
  redo: ["Redo", "重做"],
  hint: ["Hint", "提示"],
  resign: ["Resign", "認輸"],
  rematch: ["Rematch", "再來一局"],
  offered: ["Rematch offered…", "已邀請再來一局…"],
  acceptRematch: ["Accept the rematch", "接受再來一局"],
  resume: ["Resume that game", "繼續該局"],
  rewind: ["Play on from here", "從這一手繼續"],
  first: ["First position", "回到開局"],
  back: ["One move back", "上一手"],
  forward: ["One move on", "下一手"],
  last: ["Latest position", "最新局面"],
  numbers: ["Move numbers", "顯示手數"],
  heatmap: ["Heat map", "評分熱圖"],
  analysis: ["Analysis", "持續分析"],
  sound: ["Sound", "音效"],
  keyboard: ["Keyboard", "鍵盤操作"],
  twice: ["Tap twice", "點兩次落子"],
  keys: ["Arrows with Enter or Ctrl, or WASD with Space", "方向鍵搭配 Enter 或 Ctrl；WASD 搭配空白鍵"],

  asking: ["Looking for a move…", "正在尋找好棋…"],
  advice: ["{0} suggests {1}: {2}", "{0} 建議下在 {1}：{2}"],
  adviceChoice: ["{0} suggests: {1}", "{0} 建議：{1}"],
  scored: ["{0} at {1}: {2}", "{0} 對 {1} 的評估：{2}"],
  analysed: ["{0}; best is {1}: {2}", "{0}，最佳為 {1}：{2}"],
  chance: ["{0} {1}%", "{0}勝率 {1}%"],
  graph: ["Black's chance, move by move", "黑方每一手的勝率"],
  reviewProgress: ["Reviewing: {0} of {1} positions…", "覆盤中：{0} / {1}…"],
  lostBy: ["Move {0}, {1}'s {2}, lost the game.", "敗著是第 {0} 手，{1}的 {2}。"],
  worstMove: ["Move {0}, {1}'s {2}, was the worst.", "最大的失誤是第 {0} 手，{1}的 {2}。"],
  noLosingMove: ["No one move decided the game.", "沒有哪一手決定了勝負。"],
  better: ["Better line", "更好的下法"],
  variation: ["Variation {0}", "變化 {0}"],
  winIn: ["a forced win in {0}", "{0} 手內必勝"],
  lossIn: ["lost in {0}", "{0} 手內必敗"],
  score: ["score {0}", "分數 {0}"],

  newGame: ["New game", "新對局"],
  leave: ["Leave", "離開對戰"],
  open: ["Open", "開啟"],
  save: ["Save", "儲存"],
  quit: ["Quit", "結束"],
  cancel: ["Cancel", "取消"],
  close: ["Close", "關閉"],
  start: ["Start", "開始"],
  askResign: ["Resign this game?", "確定要認輸嗎？"],
  askLeave: ["Leave this match?", "確定要離開對戰嗎？"],
  askQuit: ["End gridpilot?", "要結束 gridpilot 嗎？"],
  askQuitLink: ["End gridpilot? That also ends the match for the other player.", "要結束 gridpilot 嗎？這場連線對戰也會一併結束。"],
  askQuitUnsaved: ["End gridpilot? The game could not be autosaved.", "要結束 gridpilot 嗎？棋局未能自動儲存。"],
  askQuitSaved: ["End gridpilot? The game is saved.", "要結束 gridpilot 嗎？棋局已儲存。"],
  where: ["Where", "對戰方式"],
  local: ["At this screen", "本機對戰"],
  server: ["Host over the network", "建立連線對戰"],
  client: ["Join over the network", "加入連線對戰"],
  player: ["Player", "我方"],
  opponent: ["Opponent", "對手"],
  side: ["Player has", "我方執"],
  rule: ["Rule", "規則"],
  size: ["Board", "棋盤"],
  opening: ["Opening", "開局"],
  freeOpening: ["Free", "自由開局"],
  swap2: ["Swap2 · Black opens, White chooses", "Swap2 · 黑方擺子，白方選色"],
  clock: ["Clock, if any", "計時"],
  reach: ["Open to", "開放給"],
  loopback: ["This computer only", "僅限本機"],
  lan: ["My network", "區域網路"],
  port: ["Port", "連接埠"],
  address: ["Address", "位址"],
  secret: ["Secret, if any", "通關密語"],
  openTitle: ["Open a game", "開啟棋譜"],
  file: ["SGF or .psq", "SGF 或 .psq"],
  savedMatch: ["Unfinished", "未完成"],
  tooLarge: ["the record is larger than the limit of {0} MiB", "棋譜超過 {0} MiB 的上限"],
  paste: ["Or paste", "或貼上棋譜"],
  whichGame: ["Which game", "選擇對局"],
  unstated: ["For a record that does not state its own:", "棋譜未註明時採用："],
  saveTitle: ["Save the game", "儲存棋譜"],
  formats: ["SGF keeps the whole match, with comments and variations. A .psq file keeps the size, the moves and who is a person.", "SGF 會保留完整的對戰、註解與變化；.psq 只保留棋盤大小、著手與哪一方是真人。"],
  moveString: ["Moves", "著手"],

  // What the computer says at the end of a game. One of the parts between bars is chosen.
  quipWon: [
    "Five in a row. Shall we go again?|That one had been brewing for a while.|You made me work for it.|Step back a few moves: there was a way out, or nearly.|Good game. I liked that last line.",
    "五子連線，再來一局嗎？|這一手我醞釀很久了。|這局贏得可不輕鬆。|倒回幾手看看，也許還有活路。|承讓了，這局很精彩。",
  ],
  quipLost: [
    "Well played. I saw it too late.|I have no answer to that.|You earned that one.|Neatly done. I would like another try.|I was watching the wrong end of the board.",
    "下得好，我發現得太晚了。|這一招我無法應對。|你贏得實至名歸。|漂亮！請再給我一次機會。|我顧錯邊了。",
  ],
  quipDrew: [
    "No room left, and nothing between us.|Neither of us gave an inch.|A full board. We need a bigger one.",
    "棋盤下滿了，不分高下。|我們誰也不讓誰。|看來得換個大一點的棋盤。",
  ],
};

/** @typedef {keyof typeof WORDS} Word */

/**
 * Names that solvers give their levels and terms. Any other is shown as it comes.
 * @type {Record<string, [string, string] | undefined>}
 */
const NAMES = {
  beginner: ["beginner", "入門"],
  easy: ["easy", "簡單"],
  medium: ["medium", "中等"],
  hard: ["hard", "困難"],
  full: ["full", "全力"],
  depth: ["depth", "深度"],
  own: ["makes", "形成"],
  opp: ["stops", "阻止"],
  five: ["five", "連五"],
  open_four: ["an open four", "活四"],
  double_four: ["two fours", "雙四"],
  half_four: ["a four", "衝四"],
  open_three: ["an open three", "活三"],
  half_three: ["a three", "眠三"],
  open_two: ["an open two", "活二"],
};

const chinese = navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag))?.toLowerCase().startsWith("zh");
const column = chinese ? 1 : 0;
export const language = chinese ? "zh-Hant" : "en";

/**
 * @param {Word} word
 * @param {...(string | number)} values
 */
export const say = (word, ...values) => WORDS[word][column].replace(/\{(\d)\}/g, (_, i) => String(values[i]));

/**
 * Words a solver's own name for something, such as "own_open_four".
 * @param {string} key
 * @returns {string}
 */
export function name(key) {
  const [, whose, shape] = key.match(/^(own|opp)_(.+)/) ?? [];
  if (whose) return [name(whose), name(shape)].join(chinese ? "" : " ");
  return NAMES[key]?.[column] ?? key.replaceAll("_", " ");
}

/** Fills in the words that index.html asks for. */
export function translatePage() {
  document.documentElement.lang = language;
  for (const target of document.querySelectorAll("[data-t]")) {
    target.textContent = say(/** @type {Word} */ (target.getAttribute("data-t")));
  }
  for (const target of document.querySelectorAll("[data-label]")) {
    const text = say(/** @type {Word} */ (target.getAttribute("data-label")));
    target.setAttribute("aria-label", text);
    if (target instanceof HTMLElement) target.title = text;
  }
}
