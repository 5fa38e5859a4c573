# Warn below this voltage, measured at rest.
low_volts: 11.5
# The battery's internal resistance.
ohms: 0.1
