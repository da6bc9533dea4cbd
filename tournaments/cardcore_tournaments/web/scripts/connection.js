// Keeps a WebSocket open to the server. Each picture that arrives is complete, so reconnecting needs no catching up.
const SERVER_STOPPED = 1012;
let socket = null;
let noticeTimer;

/** Show a message above the table, for some seconds or else until it is replaced. */
function notify(text, seconds) {
  clearTimeout(noticeTimer);
  byId("notice").hidden = !text;
  show("notice", text);
  if (seconds) noticeTimer = setTimeout(() => notify(""), seconds * 1000);
}

const isConnected = () => socket?.readyState === WebSocket.OPEN;
const send = (request) => isConnected() && socket.send(JSON.stringify(request));

/** `onPicture` gets each picture of the table. `onSetback` is called after a refusal or a lost connection. */
function connect(onPicture, onSetback, failures = 0) {
  socket = new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}${location.pathname}/socket`);
  let isFresh = true;
  socket.onmessage = ({ data: text }) => {
    const message = JSON.parse(text);
    if (isFresh) notify("");
    [isFresh, failures] = [false, 0];
    if (!message.refused) return onPicture(message);
    notify(message.refused, 4);
    onSetback();
  };
  socket.onclose = ({ code, reason }) => {
    onSetback();
    if (code === SERVER_STOPPED) return notify("The host has closed the table.");
    notify(`${reason || "The connection is lost."} Trying again…`);
    setTimeout(() => connect(onPicture, onSetback, failures + 1), Math.min(500 * 2 ** failures, 4000));
  };
}
