<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS's shortcut between participants of one process can deadlock as they come and go
     (https://github.com/eProsima/Fast-DDS/issues/6193). The tests of the rcl transport make hundreds. -->
<dds xmlns="http://www.eprosima.com">
  <library_settings>
    <intraprocess_delivery>OFF</intraprocess_delivery>
  </library_settings>
</dds>
