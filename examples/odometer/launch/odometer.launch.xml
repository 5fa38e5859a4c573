<launch>
  <arg name="namespace" default="/" description="The namespace of the node and its topics"/>
  <arg name="scale" default="1.0" description="Metres covered for each metre commanded"/>

  <node pkg="odometer" exec="odometer" namespace="$(var namespace)" output="screen">
    <param name="odometer.scale" value="$(var scale)"/>
  </node>
</launch>
