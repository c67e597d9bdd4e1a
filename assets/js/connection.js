// Keeps a channel to the server open, and says what state it is in.

import { loadPanel, openChannel } from "./channel.js";

const STATUS_OF_CLOSE_CODE = { 1008: "limited", 1009: "limited", 1013: "full" };
// The longest pause before the next attempt. Each pause is between half and all of it.
const RETRY_MS = { connecting: 500, reconnecting: 1000, limited: 2000, blocked: 3000, full: 4000 };
const WATCH_MS = 500;
const PING_AFTER_MS = 1500;
// How long a silence may last. It doubles whenever it runs out, so a slow link still gets through.
const PATIENCE_MS = 3000;
const LONGEST_PATIENCE_MS = 60000;
const HEALTH_TIMEOUT_MS = 5000;
const BLOCKED_AFTER_MS = 8000;
// One failure can be a server that restarted between the health check and the socket.
const BLOCKED_AFTER_FAILURES = 2;

/**
 * Asks go up on lanes, where a new ask supersedes the one before. `send` does nothing unless the
 * status is "open"; the others are "connecting", "reconnecting", "blocked", "full" and "limited".
 */
export function connect({ panelUrl, onReply, onProgress, onDone, onStatus }) {
  const socketUrl = new URL("ws", document.baseURI).href.replace(/^http/, "ws");
  let status = null;
  let channel = null;
  let patience = PATIENCE_MS;

  function setStatus(next) {
    if (next !== status) onStatus((status = next));
  }

  function onMessage([kind, lane, id, value]) {
    if (kind === "reply") onReply(lane, id, joined(value));
    else if (kind === "progress") onProgress(lane, id, value);
    else onDone(lane, id, value);
  }

  /** One socket, from its opening to its end. Resolves to the close code, and whether it opened. */
  function attempt() {
    const openingPatience = status === "connecting" ? LONGEST_PATIENCE_MS : patience;
    const began = performance.now();
    let heard = began;
    let pinged = null;
    let opened = false;
    let checked = false;

    function giveUp() {
      patience = Math.min(2 * patience, LONGEST_PATIENCE_MS);
      channel.close();
    }

    function watch() {
      const now = performance.now();
      if (!opened) {
        if (now - heard > openingPatience) giveUp();
        else if (now - heard > BLOCKED_AFTER_MS && !checked) explainHang();
      } else if (pinged !== null) {
        if (now - pinged > patience) giveUp();
      } else if (now - heard > PING_AFTER_MS && !document.hidden) {
        pinged = now;
        channel.ping();
      }
    }

    async function explainHang() {
      checked = true;
      const hanging = channel;
      if (!(await isHealthy())) opened || hanging.close();
      else if (!opened && channel === hanging) setStatus("blocked");
    }

    return new Promise((resolve) => {
      const timer = setInterval(watch, WATCH_MS);
      channel = openChannel(socketUrl, {
        onMessage,
        onOpen() {
          opened = true;
          setStatus("open");
        },
        onFrame() {
          heard = performance.now();
          pinged = null;
          if (heard - began > LONGEST_PATIENCE_MS) patience = PATIENCE_MS;
        },
        onClose(code) {
          clearInterval(timer);
          channel = null;
          resolve({ code, opened });
        },
      });
    });
  }

  async function keepOpen() {
    let failures = 0;
    for (;;) {
      try {
        await loadPanel(panelUrl);
        const { code, opened } = await attempt();
        const refusal = STATUS_OF_CLOSE_CODE[code];
        failures = opened || refusal ? 0 : failures + 1;
        if (refusal) setStatus(refusal);
        else if (opened) setStatus("reconnecting");
        else if (failures >= BLOCKED_AFTER_FAILURES && (await isHealthy())) setStatus("blocked");
      } catch {
        setStatus("reconnecting");
      }
      await pause(RETRY_MS[status]);
      // Browsers delay a websocket more after each failure, so wait for the server over HTTP.
      await untilHealthy(() => {
        failures = 0;
        setStatus("reconnecting");
      });
    }
  }

  addEventListener("offline", async () => {
    // A server on this same machine stays reachable.
    if (!(await isHealthy())) channel?.close();
  });
  // The caller gets `send` before it hears anything.
  queueMicrotask(() => {
    setStatus("connecting");
    keepOpen();
  });

  return {
    send(lane, id, ask) {
      if (status === "open") channel?.send(JSON.stringify([lane, id, ask]));
    },
  };
}

async function isHealthy() {
  try {
    const signal = AbortSignal.timeout(HEALTH_TIMEOUT_MS);
    const response = await fetch("healthz", { cache: "no-store", signal });
    // A Wi-Fi sign-in page answers every address with 200.
    return (await response.json()).status === "ok";
  } catch {
    return false;
  }
}

/** Checks overlap, so that one lost in an outage does not delay the next. */
async function untilHealthy(onUnhealthy) {
  let healthy = false;
  let wake;
  const answered = new Promise((resolve) => (wake = resolve));
  while (!healthy) {
    isHealthy().then((ok) => {
      if (ok) wake((healthy = true));
      else if (!healthy) onUnhealthy();
    });
    await Promise.race([answered, pause(2 * RETRY_MS.reconnecting)]);
  }
}

/** Jittered, so that a whole class does not return at once. Ends early when the device wakes. */
function pause(longestMs) {
  const listeners = new AbortController();
  return new Promise((resolve) => {
    setTimeout(resolve, (longestMs * (1 + Math.random())) / 2);
    addEventListener("online", resolve, { signal: listeners.signal });
    document.addEventListener("visibilitychange", resolve, { signal: listeners.signal });
  }).finally(() => listeners.abort());
}

function joined(pieces) {
  if (pieces.length === 1) return pieces[0];
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.byteLength, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(new Uint8Array(piece), at);
    at += piece.byteLength;
  }
  return whole.buffer;
}
