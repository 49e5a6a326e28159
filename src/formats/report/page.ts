import { encode } from 'fast-png'
import { html, raw } from 'hono/html'
import type { Picture, Plane } from '../../core/pictures/slice-picture.ts'
import { VERSION } from '../../core/version.ts'
import type { Label } from '../../core/volume/labels.ts'
import { DISCLAIMER } from '../../core/volume/statement.ts'
import style from './page.css?raw'

/** Markup. `html` escapes every value that is not itself markup. */
export type Html = ReturnType<typeof html>

/** A page that runs no script and loads nothing from the network. */
export function page(title: string, badges: Html[], content: Html, bodyClass = ''): string {
  return String(
    html`<!doctype html>
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width" />
          <meta
            http-equiv="Content-Security-Policy"
            content="default-src 'none'; img-src 'self' file: data:; style-src 'unsafe-inline'"
          />
          <title>${title}</title>
          ${raw(`<style>${style}</style>`)}
        </head>
        <body class="${bodyClass}">
          <header>
            <h1>${title}</h1>
            <div>${badges}</div>
          </header>
          <main>${content}</main>
          <footer class="quiet small">
            ${DISCLAIMER} Check every result against the images before relying on it. Made by Lamina ${VERSION}.
          </footer>
        </body>
      </html>`,
  )
}

export function badge(text: string, alert = false): Html {
  return html` <span class="badge ${alert ? 'alert' : ''}">${text}</span>`
}

export function swatch({ name, colour }: Omit<Label, 'value'>): Html {
  return html`<svg class="swatch" viewBox="0 0 1 1" aria-hidden="true">
      <rect width="1" height="1" fill="${colour}" /></svg
    >${name}`
}

export function legend(labels: readonly Omit<Label, 'value'>[]): Html {
  return html`<p class="legend small">${labels.map((label) => html`<span>${swatch(label)}</span> `)}</p>`
}

export function alerts(messages: readonly string[]): Html | undefined {
  if (messages.length === 0) return undefined
  return html`<ul class="alert">
    ${messages.map((message) => html`<li>${message}</li>`)}
  </ul>`
}

/** The patient's sides are marked only where they are known. */
export function figure(url: string, { name, edges }: Plane, oriented: boolean, loading = 'eager'): Html {
  const letters = oriented ? [...edges].map((letter) => html`<b>${letter}</b>`) : []
  return html`<figure>
    <img src="${url}" loading="${loading}" alt="${oriented ? name : 'A'} slice with its labels" />${letters}
  </figure>`
}

export function encodePng({ width, height, rgb }: Picture): Uint8Array {
  return encode({ width, height, data: rgb, channels: 3 })
}

export function table(headings: string[], rows: (string | Html)[][]): Html {
  return html`<table>
    <thead>
      <tr>
        ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) =>
          html`<tr>
            ${row.map((cell) => html`<td>${cell}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`
}
