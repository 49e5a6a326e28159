import type { ReactNode } from 'react'
import classes from './viewer.module.css'

interface Props {
  title: string
  /** Ties the view to its line in the crosshairs, or to its colour in a legend. */
  colour?: string
  /** Whether keys act on it. */
  current?: boolean
  controls: ReactNode
  children: ReactNode
}

export function ViewFrame({ title, colour, current, controls, children }: Props): ReactNode {
  return (
    <section className={classes.frame} aria-label={title} data-current={current || undefined}>
      <div className={classes.header}>
        <span className={classes.title} style={{ color: colour }} title={title}>
          {title}
        </span>
        {controls}
      </div>
      {children}
    </section>
  )
}
