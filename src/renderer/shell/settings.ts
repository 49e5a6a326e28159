import { create } from 'zustand'

/** Identity stays hidden until the stored settings have been read. */
export const useSettings = create(() => ({ hideIdentity: true }))
