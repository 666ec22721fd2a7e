// Reads and writes the page. Text goes in as text and never as markup, since files supply some.
import type { Vec3 } from 'rayprobe'

export const NONE = '–'

/** A press that moves more pixels than this is a drag. */
export const CLICK_SLOP = 5

export function element<E extends HTMLElement = HTMLElement>(id: string): E {
  const found = document.getElementById(id)
  if (!found) throw new Error(`the page has no #${id}`)
  return found as E
}

export function buttons(selector: string): HTMLButtonElement[] {
  return [...document.querySelectorAll<HTMLButtonElement>(selector)]
}

/** Sets the text of each element, by its id. */
export function show(texts: Record<string, string>): void {
  for (const [id, text] of Object.entries(texts)) {
    const target = element(id)
    if (target.textContent !== text) target.textContent = text
  }
}

/** Marks one of a row of buttons as the chosen one. */
export function choose(row: HTMLButtonElement[], value: string): void {
  for (const button of row) button.setAttribute('aria-pressed', String(button.value === value))
}

/** Shows a slider's value beside it, and reports it now and on each change. */
export function watchSlider(id: string, signal: AbortSignal, use: (value: number) => void): void {
  const slider = element<HTMLInputElement>(id)
  const output = slider.previousElementSibling as HTMLOutputElement
  const report = (): void => {
    output.textContent = formatCount(slider.valueAsNumber)
    use(slider.valueAsNumber)
  }
  slider.addEventListener('input', report, { signal })
  report()
}

export function showMessage(text: string, kind: 'error' | 'progress' = 'error'): void {
  element('message').className = kind
  element('message').hidden = false
  show({ 'message-text': text })
}

export function hideMessage(): void {
  element('message').hidden = true
}

export const NOT_DOWNLOADED =
  'a part of this page could not be downloaded. Check that its server is running, and reload'

/** Awaits code or data that the page fetches only when it is needed. */
export function download<T>(loading: Promise<T>): Promise<T> {
  return loading.catch((cause: unknown) => Promise.reject(new Error(NOT_DOWNLOADED, { cause })))
}

export function causeOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/\.$/, '')
}

export function formatCount(count: number, noun?: string): string {
  const digits = Math.round(count).toLocaleString('en-US')
  return noun ? `${digits} ${noun}${count === 1 ? '' : 's'}` : digits
}

/** A length, to about a hundredth of `unit`. */
export function formatLength(length: number, unit = 1): string {
  const decimals = 2 - Math.round(Math.log10(unit))
  if (decimals > 5 || decimals < -4) return length.toExponential(3)
  return length.toFixed(Math.max(decimals, 0)).replace(/^-(?=[0.]+$)/, '')
}

export function formatVector({ x, y, z }: Vec3, unit = 1): string {
  return [x, y, z].map((value) => formatLength(value, unit)).join(', ')
}
