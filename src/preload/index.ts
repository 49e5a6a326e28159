import { contextBridge, webUtils } from 'electron'

// A page cannot learn where a dropped file lies. All else goes through `fetch`.
contextBridge.exposeInMainWorld('pathOfFile', (file: File) => webUtils.getPathForFile(file))
