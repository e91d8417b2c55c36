// The little that a Mini App must tell Telegram's app. Telegram's own script would be a load from elsewhere.

/**
 * @param {string} eventType
 * @param {object} [eventData]
 */
function tell(eventType, eventData = {}) {
  const { TelegramWebviewProxy: app } = /** @type {{ TelegramWebviewProxy?: { postEvent(type: string, data: string): void } }} */ (window);
  if (app) app.postEvent(eventType, JSON.stringify(eventData));
  else if (window.parent !== window) window.parent.postMessage(JSON.stringify({ eventType, eventData }), "*");
}

/** Take the whole height, and keep a drag on the board from closing the app. */
export function fillTheChat() {
  tell("web_app_ready");
  tell("web_app_expand");
  tell("web_app_setup_swipe_behavior", { allow_vertical_swipe: false });
}
