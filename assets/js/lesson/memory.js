// What the reader has done, kept in this browser only. With storage blocked, it lasts for the visit.

/** `area` is "localStorage" or "sessionStorage". Gives an object, or an empty one. */
export function recall(topic, area = "localStorage") {
  try {
    return Object(JSON.parse(window[area].getItem(`es-lab.lesson.${topic}`)));
  } catch {
    return {};
  }
}

export function remember(topic, value, area = "localStorage") {
  try {
    window[area].setItem(`es-lab.lesson.${topic}`, JSON.stringify(value));
  } catch {
    // Nothing on the page depends on it.
  }
}
