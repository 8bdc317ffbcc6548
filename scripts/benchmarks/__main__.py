from benchmarks import browsers, history, hub, mining, overlay, sites
from benchmarks.harness import main

main(history.run, browsers.run, overlay.run, mining.run, sites.run, hub.run)
