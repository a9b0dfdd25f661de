/** What a host lends to the guard. */
export interface Port {
  read(path: string): Promise<string>;
  write(path: string, text: string): Promise<void>;
  /**
   * Runs `hookkit hook` with `HOOKKIT_METERING` set, and gives its output. The payload is the
   * event's own, or without `withEvent` one that only names the session.
   */
  ask(metering: string, withEvent: boolean): Promise<string>;
}
