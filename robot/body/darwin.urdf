<?xml version="1.0"?>
<!--
  The Darwin-OP in primitive shapes, for the kinematics, the simulator and rviz.

  Lengths, masses and inertias are from ROBOTIS's drawings and CAD reports (ROBOTIS-GIT/ROBOTIS-OP-Series-Data),
  and the boxes bound its meshes (ROBOTIS-GIT/ROBOTIS-OP2-Common). Torque and speed are the MX-28's at 12 V.
  The joint limits are from darwinop-ens/darwin-op, and the accelerometer's place from cyberbotics/webots.

  base_link is the torso, where the neck's axis meets the shoulders': x ahead, y to the left, z up.
  With every angle at zero all links are parallel to it: legs straight, arms hanging, camera level.
-->
<robot name="darwin">
  <material name="shell"><color rgba="0.25 0.27 0.3 1"/></material>
  <material name="servo"><color rgba="0.1 0.1 0.1 1"/></material>
  <material name="bracket"><color rgba="0.72 0.74 0.76 1"/></material>
  <material name="eye"><color rgba="0.2 0.55 1 1"/></material>

  <link name="base_link">
    <inertial>
      <origin xyz="-0.0197 -0.0031 -0.0394"/>
      <mass value="0.9756"/>
      <inertia ixx="5332e-6" iyy="3108e-6" izz="6379e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="-0.021 0 -0.035"/><geometry><box size="0.115 0.126 0.126"/></geometry></collision>
    <visual><origin xyz="-0.021 0 -0.035"/><geometry><box size="0.115 0.126 0.126"/></geometry><material name="shell"/></visual>
  </link>

  <joint name="imu_link_mount" type="fixed">
    <parent link="base_link"/><child link="imu_link"/>
    <origin xyz="-0.01 0 -0.068"/>
  </joint>
  <link name="imu_link"/>

  <!-- The head -->

  <joint name="head_pan" type="revolute">
    <parent link="base_link"/><child link="neck"/>
    <origin xyz="0 0 0.0505"/><axis xyz="0 0 1"/>
    <limit lower="-1.57080" upper="1.57080" effort="2.5" velocity="5.76"/> <!-- -90 to 90 degrees -->
  </joint>
  <link name="neck">
    <inertial>
      <origin xyz="-0.0007 0.0014 -0.0166"/>
      <mass value="0.0244"/>
      <inertia ixx="11.4e-6" iyy="5.1e-6" izz="8.2e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 -0.014"/><geometry><box size="0.022 0.045 0.032"/></geometry></collision>
    <visual><origin xyz="0 0 -0.014"/><geometry><box size="0.022 0.045 0.032"/></geometry><material name="bracket"/></visual>
  </link>

  <joint name="head_tilt" type="revolute">
    <parent link="neck"/><child link="head"/>
    <origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.26180" upper="1.13446" effort="2.5" velocity="5.76"/> <!-- -15 to 65 degrees -->
  </joint>
  <link name="head">
    <inertial>
      <origin xyz="-0.0061 0.0001 0.0191"/>
      <mass value="0.158"/>
      <inertia ixx="116e-6" iyy="124e-6" izz="118e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="-0.02 0 0.02"/><geometry><box size="0.118 0.088 0.084"/></geometry></collision>
    <visual><origin xyz="-0.008 0 0.022"/><geometry><sphere radius="0.044"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0.024 0.019 0.018"/><geometry><sphere radius="0.012"/></geometry><material name="eye"/></visual>
    <visual><origin xyz="0.024 -0.019 0.018"/><geometry><sphere radius="0.012"/></geometry><material name="eye"/></visual>
  </link>

  <joint name="camera_link_mount" type="fixed">
    <parent link="head"/><child link="camera_link"/>
    <origin xyz="0.0332 0 0.0344"/>
  </joint>
  <link name="camera_link"/>

  <joint name="camera_optical_frame_mount" type="fixed">
    <parent link="camera_link"/><child link="camera_optical_frame"/>
    <origin xyz="0 0 0" rpy="-1.57079633 0 -1.57079633"/>
  </joint>
  <link name="camera_optical_frame"/>

  <!-- The left arm -->

  <joint name="left_shoulder_pitch" type="revolute">
    <parent link="base_link"/><child link="left_shoulder"/>
    <origin xyz="0 0.0575 0"/><axis xyz="0 1 0"/>
    <limit lower="-3.14159" upper="3.14159" effort="2.5" velocity="5.76"/> <!-- -180 to 180 degrees -->
  </joint>
  <link name="left_shoulder">
    <inertial>
      <origin xyz="0.0014 0.011 -0.0057"/>
      <mass value="0.0259"/>
      <inertia ixx="5.5e-6" iyy="9.8e-6" izz="10.5e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0.018 -0.007"/><geometry><box size="0.045 0.035 0.04"/></geometry></collision>
    <visual><origin xyz="0 0.018 -0.007"/><geometry><box size="0.045 0.035 0.04"/></geometry><material name="bracket"/></visual>
  </link>

  <joint name="left_shoulder_roll" type="revolute">
    <parent link="left_shoulder"/><child link="left_upper_arm"/>
    <origin xyz="0 0.0245 -0.016"/><axis xyz="1 0 0"/>
    <limit lower="-0.52360" upper="3.14159" effort="2.5" velocity="5.76"/> <!-- -30 to 180 degrees -->
  </joint>
  <link name="left_upper_arm">
    <inertial>
      <origin xyz="0.0007 0.0007 -0.0362"/>
      <mass value="0.1684"/>
      <inertia ixx="113e-6" iyy="122e-6" izz="38e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0.003 0.003 -0.031"/><geometry><box size="0.051 0.046 0.094"/></geometry></collision>
    <visual><origin xyz="0.003 0.003 -0.031"/><geometry><box size="0.051 0.046 0.094"/></geometry><material name="servo"/></visual>
  </link>

  <joint name="left_elbow" type="revolute">
    <parent link="left_upper_arm"/><child link="left_forearm"/>
    <origin xyz="0.016 0 -0.06"/><axis xyz="0 1 0"/>
    <limit lower="-2.79253" upper="0.08727" effort="2.5" velocity="5.76"/> <!-- -160 to 5 degrees -->
  </joint>
  <link name="left_forearm">
    <inertial>
      <origin xyz="-0.0135 0.0067 -0.0458"/>
      <mass value="0.0593"/>
      <inertia ixx="87e-6" iyy="87e-6" izz="21e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="-0.015 0.001 -0.059"/><geometry><box size="0.052 0.047 0.14"/></geometry></collision>
    <visual><origin xyz="-0.015 0.001 -0.059"/><geometry><box size="0.052 0.047 0.14"/></geometry><material name="shell"/></visual>
  </link>

  <!-- The right arm -->

  <joint name="right_shoulder_pitch" type="revolute">
    <parent link="base_link"/><child link="right_shoulder"/>
    <origin xyz="0 -0.0575 0"/><axis xyz="0 1 0"/>
    <limit lower="-3.14159" upper="3.14159" effort="2.5" velocity="5.76"/> <!-- -180 to 180 degrees -->
  </joint>
  <link name="right_shoulder">
    <inertial>
      <origin xyz="0.0014 -0.011 -0.0057"/>
      <mass value="0.0259"/>
      <inertia ixx="5.5e-6" iyy="9.8e-6" izz="10.5e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 -0.018 -0.007"/><geometry><box size="0.045 0.035 0.04"/></geometry></collision>
    <visual><origin xyz="0 -0.018 -0.007"/><geometry><box size="0.045 0.035 0.04"/></geometry><material name="bracket"/></visual>
  </link>

  <joint name="right_shoulder_roll" type="revolute">
    <parent link="right_shoulder"/><child link="right_upper_arm"/>
    <origin xyz="0 -0.0245 -0.016"/><axis xyz="1 0 0"/>
    <limit lower="-3.14159" upper="0.52360" effort="2.5" velocity="5.76"/> <!-- -180 to 30 degrees -->
  </joint>
  <link name="right_upper_arm">
    <inertial>
      <origin xyz="0.0007 -0.0007 -0.0362"/>
      <mass value="0.1684"/>
      <inertia ixx="113e-6" iyy="122e-6" izz="38e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0.003 -0.003 -0.031"/><geometry><box size="0.051 0.046 0.094"/></geometry></collision>
    <visual><origin xyz="0.003 -0.003 -0.031"/><geometry><box size="0.051 0.046 0.094"/></geometry><material name="servo"/></visual>
  </link>

  <joint name="right_elbow" type="revolute">
    <parent link="right_upper_arm"/><child link="right_forearm"/>
    <origin xyz="0.016 0 -0.06"/><axis xyz="0 1 0"/>
    <limit lower="-2.79253" upper="0.08727" effort="2.5" velocity="5.76"/> <!-- -160 to 5 degrees -->
  </joint>
  <link name="right_forearm">
    <inertial>
      <origin xyz="-0.0135 -0.0067 -0.0458"/>
      <mass value="0.0593"/>
      <inertia ixx="87e-6" iyy="87e-6" izz="21e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="-0.015 -0.001 -0.059"/><geometry><box size="0.052 0.047 0.14"/></geometry></collision>
    <visual><origin xyz="-0.015 -0.001 -0.059"/><geometry><box size="0.052 0.047 0.14"/></geometry><material name="shell"/></visual>
  </link>

  <!-- The left leg -->

  <joint name="left_hip_yaw" type="revolute">
    <parent link="base_link"/><child link="left_hip_bracket"/>
    <origin xyz="-0.005 0.037 -0.1222"/><axis xyz="0 0 1"/>
    <limit lower="-2.14675" upper="0.92502" effort="2.5" velocity="5.76"/> <!-- -123 to 53 degrees -->
  </joint>
  <link name="left_hip_bracket">
    <inertial>
      <origin xyz="0.0005 0 0.0184"/>
      <mass value="0.0271"/>
      <inertia ixx="6.2e-6" iyy="15e-6" izz="11.3e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0.003 0 0.01"/><geometry><box size="0.05 0.026 0.042"/></geometry></collision>
    <visual><origin xyz="0.003 0 0.01"/><geometry><box size="0.05 0.026 0.042"/></geometry><material name="bracket"/></visual>
  </link>

  <joint name="left_hip_roll" type="revolute">
    <parent link="left_hip_bracket"/><child link="left_hip_block"/>
    <origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.78540" upper="1.02974" effort="2.5" velocity="5.76"/> <!-- -45 to 59 degrees -->
  </joint>
  <link name="left_hip_block">
    <inertial>
      <origin xyz="-0.0182 0.0001 -0.0139"/>
      <mass value="0.1671"/>
      <inertia ixx="42e-6" iyy="123e-6" izz="111e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="-0.017 -0.003 -0.014"/><geometry><box size="0.087 0.046 0.051"/></geometry></collision>
    <visual><origin xyz="-0.017 -0.003 -0.014"/><geometry><box size="0.087 0.046 0.051"/></geometry><material name="servo"/></visual>
  </link>

  <joint name="left_hip_pitch" type="revolute">
    <parent link="left_hip_block"/><child link="left_thigh"/>
    <origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-1.74533" upper="0.50615" effort="2.5" velocity="5.76"/> <!-- -100 to 29 degrees -->
  </joint>
  <link name="left_thigh">
    <inertial>
      <origin xyz="0.0007 -0.0003 -0.063"/>
      <mass value="0.119"/>
      <inertia ixx="115e-6" iyy="98e-6" izz="33e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0.005 0 -0.047"/><geometry><box size="0.045 0.055 0.119"/></geometry></collision>
    <visual><origin xyz="0.005 0 -0.047"/><geometry><box size="0.045 0.055 0.119"/></geometry><material name="bracket"/></visual>
  </link>

  <joint name="left_knee" type="revolute">
    <parent link="left_thigh"/><child link="left_shin"/>
    <origin xyz="0 0 -0.093"/><axis xyz="0 1 0"/>
    <limit lower="-0.10472" upper="2.26893" effort="2.5" velocity="5.76"/> <!-- -6 to 130 degrees -->
  </joint>
  <link name="left_shin">
    <inertial>
      <origin xyz="0.0065 -0.0006 -0.039"/>
      <mass value="0.0703"/>
      <inertia ixx="114e-6" iyy="93e-6" izz="46e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="-0.002 0 -0.044"/><geometry><box size="0.067 0.064 0.122"/></geometry></collision>
    <visual><origin xyz="-0.002 0 -0.044"/><geometry><box size="0.067 0.064 0.122"/></geometry><material name="shell"/></visual>
  </link>

  <joint name="left_ankle_pitch" type="revolute">
    <parent link="left_shin"/><child link="left_ankle_block"/>
    <origin xyz="0 0 -0.093"/><axis xyz="0 1 0"/>
    <limit lower="-1.39626" upper="1.25664" effort="2.5" velocity="5.76"/> <!-- -80 to 72 degrees -->
  </joint>
  <link name="left_ankle_block">
    <inertial>
      <origin xyz="-0.0185 -0.0002 0.0139"/>
      <mass value="0.1671"/>
      <inertia ixx="42e-6" iyy="121e-6" izz="109e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="-0.017 -0.003 0.013"/><geometry><box size="0.087 0.046 0.051"/></geometry></collision>
    <visual><origin xyz="-0.017 -0.003 0.013"/><geometry><box size="0.087 0.046 0.051"/></geometry><material name="servo"/></visual>
  </link>

  <joint name="left_ankle_roll" type="revolute">
    <parent link="left_ankle_block"/><child link="left_foot"/>
    <origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-1.09956" upper="0.76794" effort="2.5" velocity="5.76"/> <!-- -63 to 44 degrees -->
  </joint>
  <link name="left_foot">
    <inertial>
      <origin xyz="-0.0005 0.0095 -0.026"/>
      <mass value="0.0794"/>
      <inertia ixx="36e-6" iyy="68e-6" izz="88e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0.0105 -0.0115"/><geometry><box size="0.104 0.066 0.044"/></geometry></collision>
    <visual><origin xyz="0 0.0105 -0.0115"/><geometry><box size="0.104 0.066 0.044"/></geometry><material name="bracket"/></visual>
  </link>

  <joint name="left_sole_mount" type="fixed">
    <parent link="left_foot"/><child link="left_sole"/>
    <origin xyz="0 0 -0.0335"/>
  </joint>
  <link name="left_sole"/>

  <!-- The right leg -->

  <joint name="right_hip_yaw" type="revolute">
    <parent link="base_link"/><child link="right_hip_bracket"/>
    <origin xyz="-0.005 -0.037 -0.1222"/><axis xyz="0 0 1"/>
    <limit lower="-0.92502" upper="2.14675" effort="2.5" velocity="5.76"/> <!-- -53 to 123 degrees -->
  </joint>
  <link name="right_hip_bracket">
    <inertial>
      <origin xyz="0.0005 0 0.0184"/>
      <mass value="0.0271"/>
      <inertia ixx="6.2e-6" iyy="15e-6" izz="11.3e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0.003 0 0.01"/><geometry><box size="0.05 0.026 0.042"/></geometry></collision>
    <visual><origin xyz="0.003 0 0.01"/><geometry><box size="0.05 0.026 0.042"/></geometry><material name="bracket"/></visual>
  </link>

  <joint name="right_hip_roll" type="revolute">
    <parent link="right_hip_bracket"/><child link="right_hip_block"/>
    <origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-1.02974" upper="0.78540" effort="2.5" velocity="5.76"/> <!-- -59 to 45 degrees -->
  </joint>
  <link name="right_hip_block">
    <inertial>
      <origin xyz="-0.0182 -0.0001 -0.0139"/>
      <mass value="0.1671"/>
      <inertia ixx="42e-6" iyy="123e-6" izz="111e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="-0.017 0.003 -0.014"/><geometry><box size="0.087 0.046 0.051"/></geometry></collision>
    <visual><origin xyz="-0.017 0.003 -0.014"/><geometry><box size="0.087 0.046 0.051"/></geometry><material name="servo"/></visual>
  </link>

  <joint name="right_hip_pitch" type="revolute">
    <parent link="right_hip_block"/><child link="right_thigh"/>
    <origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-1.74533" upper="0.50615" effort="2.5" velocity="5.76"/> <!-- -100 to 29 degrees -->
  </joint>
  <link name="right_thigh">
    <inertial>
      <origin xyz="0.0007 0.0003 -0.063"/>
      <mass value="0.119"/>
      <inertia ixx="115e-6" iyy="98e-6" izz="33e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0.005 0 -0.047"/><geometry><box size="0.045 0.055 0.119"/></geometry></collision>
    <visual><origin xyz="0.005 0 -0.047"/><geometry><box size="0.045 0.055 0.119"/></geometry><material name="bracket"/></visual>
  </link>

  <joint name="right_knee" type="revolute">
    <parent link="right_thigh"/><child link="right_shin"/>
    <origin xyz="0 0 -0.093"/><axis xyz="0 1 0"/>
    <limit lower="-0.10472" upper="2.26893" effort="2.5" velocity="5.76"/> <!-- -6 to 130 degrees -->
  </joint>
  <link name="right_shin">
    <inertial>
      <origin xyz="0.0065 0.0006 -0.039"/>
      <mass value="0.0703"/>
      <inertia ixx="114e-6" iyy="93e-6" izz="46e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="-0.002 0 -0.044"/><geometry><box size="0.067 0.064 0.122"/></geometry></collision>
    <visual><origin xyz="-0.002 0 -0.044"/><geometry><box size="0.067 0.064 0.122"/></geometry><material name="shell"/></visual>
  </link>

  <joint name="right_ankle_pitch" type="revolute">
    <parent link="right_shin"/><child link="right_ankle_block"/>
    <origin xyz="0 0 -0.093"/><axis xyz="0 1 0"/>
    <limit lower="-1.39626" upper="1.25664" effort="2.5" velocity="5.76"/> <!-- -80 to 72 degrees -->
  </joint>
  <link name="right_ankle_block">
    <inertial>
      <origin xyz="-0.0185 0.0002 0.0139"/>
      <mass value="0.1671"/>
      <inertia ixx="42e-6" iyy="121e-6" izz="109e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="-0.017 0.003 0.013"/><geometry><box size="0.087 0.046 0.051"/></geometry></collision>
    <visual><origin xyz="-0.017 0.003 0.013"/><geometry><box size="0.087 0.046 0.051"/></geometry><material name="servo"/></visual>
  </link>

  <joint name="right_ankle_roll" type="revolute">
    <parent link="right_ankle_block"/><child link="right_foot"/>
    <origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.76794" upper="1.09956" effort="2.5" velocity="5.76"/> <!-- -44 to 63 degrees -->
  </joint>
  <link name="right_foot">
    <inertial>
      <origin xyz="-0.0005 -0.0095 -0.026"/>
      <mass value="0.0794"/>
      <inertia ixx="36e-6" iyy="68e-6" izz="88e-6" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 -0.0105 -0.0115"/><geometry><box size="0.104 0.066 0.044"/></geometry></collision>
    <visual><origin xyz="0 -0.0105 -0.0115"/><geometry><box size="0.104 0.066 0.044"/></geometry><material name="bracket"/></visual>
  </link>

  <joint name="right_sole_mount" type="fixed">
    <parent link="right_foot"/><child link="right_sole"/>
    <origin xyz="0 0 -0.0335"/>
  </joint>
  <link name="right_sole"/>
</robot>
