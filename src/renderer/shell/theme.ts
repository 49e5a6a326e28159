import { createTheme, type CSSVariablesResolver } from '@mantine/core'

const SMALL = [
  'Button',
  'TextInput',
  'NumberInput',
  'Select',
  'MultiSelect',
  'Textarea',
  'Switch',
  'Checkbox',
  'Radio',
  'SegmentedControl',
]

/** Dark, so that the scan is the brightest thing in the room, with one accent that no label colour is close to. */
export const theme = createTheme({
  fontFamily:
    '-apple-system, BlinkMacSystemFont, "Segoe UI", Inter, Roboto, "Noto Sans", "Liberation Sans", sans-serif',
  primaryColor: 'accent',
  primaryShade: 7,
  defaultRadius: 'sm',
  cursorType: 'pointer',
  respectReducedMotion: true,
  colors: {
    dark: [
      '#dde2e8',
      '#bcc4ce',
      '#9ca6b3',
      '#8a94a1',
      '#353d48',
      '#29303a',
      '#1e242c',
      '#161a20',
      '#101317',
      '#0a0c0f',
    ],
    accent: [
      '#e3f6fc',
      '#c4eaf6',
      '#9ddcf0',
      '#74cce8',
      '#5cc0e0',
      '#2fa3c9',
      '#1a86ad',
      '#13739a',
      '#0f6083',
      '#0b4a66',
    ],
  },
  components: {
    ...Object.fromEntries(SMALL.map((name) => [name, { defaultProps: { size: 'xs' } }])),
    Accordion: {
      styles: {
        control: { paddingInline: 0 },
        label: { paddingBlock: '0.5rem', fontSize: 'var(--mantine-font-size-sm)' },
        content: { paddingInline: 0, paddingTop: 0 },
      },
    },
    ActionIcon: { defaultProps: { variant: 'subtle', color: 'gray' } },
    Badge: { defaultProps: { variant: 'light', size: 'sm', radius: 'sm', tt: 'none', fw: 500 } },
    Tooltip: {
      defaultProps: { openDelay: 400, color: 'dark.5', fz: 'xs', events: { hover: true, focus: true, touch: false } },
    },
    Menu: { defaultProps: { shadow: 'md', withInitialFocusPlaceholder: false, transitionProps: { duration: 0 } } },
    Modal: {
      defaultProps: { centered: true, closeButtonProps: { 'aria-label': 'Close' }, transitionProps: { duration: 0 } },
      styles: { title: { fontWeight: 600 } },
    },
    Notification: { defaultProps: { withBorder: true, closeButtonProps: { 'aria-label': 'Dismiss' } } },
  },
})

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {},
  dark: {
    '--mantine-color-error': 'var(--mantine-color-red-4)',
    '--mantine-color-yellow-light': '#332a12',
    '--mantine-color-gray-light': 'var(--mantine-color-dark-5)',
    '--mantine-color-gray-light-hover': 'var(--mantine-color-dark-4)',
  },
})
