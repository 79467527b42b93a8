// The click of a stone, made on the spot so that there is nothing to load or wait for.

/** @type {{context: AudioContext, click: AudioBuffer} | undefined} */
let audio;

function prepare() {
  const context = new AudioContext();
  const click = context.createBuffer(1, context.sampleRate * 0.09, context.sampleRate);
  const samples = click.getChannelData(0);
  for (let i = 0; i < samples.length; i++) {
    const t = i / context.sampleRate;
    /** @type {(hertz: number, decay: number) => number} */
    const ring = (hertz, decay) => Math.sin(2 * Math.PI * hertz * t) * Math.exp(-decay * t);
    samples[i] = 0.22 * ((2 * Math.random() - 1) * Math.exp(-900 * t) + ring(2300, 260) + ring(940, 130) + 0.7 * ring(310, 70));
  }
  return { context, click };
}

/** Plays after the next frame is drawn: opening the sound device can take a while. */
export function playStone() {
  if (navigator.userActivation?.hasBeenActive === false) return; // the browser would hold it back, and play it late
  requestAnimationFrame(() => setTimeout(() => {
    audio ??= prepare();
    const source = new AudioBufferSourceNode(audio.context, { buffer: audio.click, playbackRate: 0.92 + 0.16 * Math.random() });
    source.connect(audio.context.destination);
    source.start();
  }));
}
