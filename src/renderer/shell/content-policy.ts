// Fits the libraries to the page's content security policy. It is imported before any of them runs.
import { z } from 'zod'

export const styleNonce = document.querySelector<HTMLMetaElement>('meta[property=csp-nonce]')!.nonce!

// The scroll lock of dialogs looks for the nonce under this name.
Object.assign(globalThis, { __webpack_nonce__: styleNonce })
// Zod would try `new Function`, which the policy forbids.
z.config({ jitless: true })
