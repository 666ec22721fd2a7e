// Turns the measures of many rounds into figures.
export const quartile = (values, which) =>
  values.toSorted((a, b) => a - b)[Math.round(((values.length - 1) * which) / 4)]
export const rounded = (value) => Number(value.toFixed(2))
